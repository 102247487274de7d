#include "support/catch.hpp"

#include <costate/costate.hpp>
#include <costate/rewind.hpp>
#include <costate/roster.hpp>
#include <costate/sync.hpp>

#include <array>
#include <cstdint>
#include <cstring>
#include <deque>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

using namespace costate;
using namespace std::chrono_literals;
using Catch::Matchers::ContainsSubstring;

namespace {

constexpr const char* long_text = "long enough not to fit inside the string itself";

template <class T>
T filled() {
    return T(100, 'x');
}

constexpr int line_of_local_wait = __LINE__ + 4;
template <class T>
State with_local(std::size_t& size) {
    const T local = filled<T>();
    co_await 1s;
    size = local.size();
}

template <class T>
State with_parameter(std::size_t& size,
                     T parameter) { // NOLINT(performance-unnecessary-value-param)
    co_await 1s;
    size = parameter.size();
}

template <class T>
Task<T> giving(Duration delay) {
    if (delay > 0s)
        co_await delay;
    co_return filled<T>();
}

template <class T>
State collecting(std::size_t& size) {
    std::vector<Task<T>> tasks;
    tasks.push_back(giving<T>(0s));
    tasks.push_back(giving<T>(1s));
    const auto results = co_await all(std::move(tasks));
    size = results.size();
}

State pointing(const char* pointer, std::size_t& size) {
    co_await 1s;
    size = std::strlen(pointer);
}

struct Checked {
    void check_refused(const std::string& holder) {
        const std::string reason = "was refused: " + holder;
        CHECK_THROWS_WITH(rewind.snapshot(),
                          ContainsSubstring(reason) && ContainsSubstring("bytes on the heap") &&
                              ContainsSubstring("std::pmr container") &&
                              ContainsSubstring("plain function, or call rewind.allow(x)"));
        CHECK_THROWS_WITH(rewind.restore(start), ContainsSubstring(reason));
    }

    /// Once the second has passed, nothing is held any more.
    void check_refused_for_a_second(const std::string& holder) {
        check_refused(holder);
        scheduler.tick(1s);
        CHECK_NOTHROW(rewind.restore(start));
    }

    std::size_t size = 0;
    Scheduler scheduler;
    Rewind rewind{scheduler};
    Snapshot start = rewind.snapshot();
};

template <class T>
struct CheckedWith : Checked {};

} // namespace

TEMPLATE_TEST_CASE_METHOD(CheckedWith, "heap memory that the arena owns is refused by name", "",
                          std::string, std::vector<char>) {
    Scheduler& runs = this->scheduler;
    const std::string held_by = "a local, parameter or capture of ";

    SECTION("a local") {
        runs.spawn(with_local<TestType>, this->size).detach();
        CHECK_THROWS_WITH(this->rewind.snapshot(),
                          ContainsSubstring("heap_check_test.cpp:" +
                                            std::to_string(line_of_local_wait) + ") owns "));
        this->check_refused_for_a_second(held_by + "'with_local'");
    }
    SECTION("a parameter that was copied in") {
        const auto original = filled<TestType>();
        runs.spawn(with_parameter<TestType>, this->size, original).detach();
        this->check_refused_for_a_second(held_by + "'with_parameter'");
    }
    SECTION("a parameter that was moved in") {
        runs.spawn(with_parameter<TestType>, this->size, filled<TestType>()).detach();
        this->check_refused_for_a_second(held_by + "'with_parameter'");
    }
    SECTION("a capture") {
        runs.spawn([this, capture = filled<TestType>()]() -> State {
                co_await 1s;
                this->size = capture.size();
            })
            .detach();
        this->check_refused_for_a_second(held_by + "'lambda'");
    }
    SECTION("the world, as it was made") {
        this->rewind.template make<TestType>(std::size_t{100}, 'x');
        this->check_refused("an object of the type ");
    }
    SECTION("the world, filled by the game loop") {
        this->rewind.template make<TestType>().resize(100);
        this->check_refused("an object of the type ");
    }
    SECTION("a result that an all of a vector has collected") {
        runs.spawn(collecting<TestType>, this->size).detach();
        this->check_refused_for_a_second(held_by + "'collecting'");
    }
    SECTION("a state that is paused, or frozen by a push") {
        auto& machine =
            this->rewind.template make<Machine>(runs.spawn(with_local<TestType>, this->size));
        if (GENERATE(false, true))
            machine.pause();
        else
            machine.push(pointing, +"", this->size);
        this->check_refused(held_by + "'with_local'");
    }
    SECTION("a state that has not started") {
        auto& next = this->rewind.template make<State>();
        runs.defer([&] { next = with_parameter(this->size, filled<TestType>()); });
        this->check_refused(held_by + "'with_parameter'");
    }
    SECTION("a queued event") {
        this->rewind.template make<Signal<TestType>>(runs).send(filled<TestType>());
        this->check_refused_for_a_second("a value of the type std::");
    }
}

TEST_CASE_METHOD(Checked, "a map that the game loop fills in the world is refused by its place") {
    struct Party {
        int gold = 0;
        std::map<int, int> health;
    };
    rewind.make<Party>().health[1] = 100;
    CHECK_THROWS_WITH(rewind.snapshot(), ContainsSubstring("Party, at its byte") &&
                                             ContainsSubstring("bytes on the heap"));
}

TEST_CASE_METHOD(Checked, "an event that a hold keeps is checked, and is rewound") {
    auto& said = rewind.make<Signal<std::string>>(scheduler);
    auto& machine = rewind.make<Machine>(scheduler.spawn([&]() -> State {
        for (;;)
            size += (co_await said).size();
    }));
    auto& hold = rewind.make<Hold>(machine.hold());
    said.send("short");
    scheduler.tick(1s);
    const Snapshot kept = rewind.snapshot();

    said.send(long_text);
    scheduler.tick(1s);
    check_refused("a value of the type std::");
    hold = {};
    scheduler.tick(1s);
    CHECK(size == 5 + std::strlen(long_text));

    size = 0;
    rewind.restore(kept);
    hold = {};
    scheduler.tick(1s);
    CHECK(size == 5);
}

TEST_CASE_METHOD(Checked, "a state that an each_frame has given is checked, and is rewound") {
    const bool owns = GENERATE(false, true);
    scheduler
        .spawn([&]() -> State {
            const auto choose = [&](float) -> std::optional<State> {
                return owns ? with_parameter(size, filled<std::string>()) : pointing("one", size);
            };
            auto chosen = co_await all(each_frame(choose), 1s);
            co_yield std::move(std::get<0>(chosen));
        })
        .detach();
    scheduler.tick(500ms);
    if (owns)
        return check_refused("a local, parameter or capture of 'with_parameter'");

    const Snapshot waiting = rewind.snapshot();
    for (int round = 0; round < 2; ++round) {
        size = 0;
        scheduler.tick(1500ms);
        CHECK(size == 3);
        rewind.restore(waiting);
    }
}

TEST_CASE_METHOD(Checked, "a pmr container is fine in the arena, but not a plain copy of it") {
    auto& items = rewind.make<std::pmr::vector<int>>(std::size_t{100}, 1, rewind.resource());
    CHECK_NOTHROW(rewind.snapshot());
    scheduler
        .spawn([&]() -> State {
            const std::pmr::vector<int> copy = items; // NOLINT(performance-unnecessary-copy-*)
            co_await 1s;
            size = copy.size();
        })
        .detach();
    check_refused_for_a_second("a local, parameter or capture of 'lambda'");
}

TEST_CASE_METHOD(Checked, "data outside the arena may allocate, and so may a state between waits") {
    const auto log = std::make_unique<std::vector<std::string>>();
    scheduler
        .spawn([this, &lines = *log]() -> State {
            for (;;) {
                {
                    const std::string scratch = long_text;
                    size += scratch.size();
                }
                lines.emplace_back(long_text);
                co_await 1s;
            }
        })
        .detach();
    for (int i = 0; i < 50; ++i) {
        const Snapshot snapshot = rewind.snapshot();
        scheduler.tick(1s);
        rewind.restore(snapshot);
    }
    CHECK(log->size() == 51);
}

namespace {

/// A zeroed buffer as Microsoft's allocator makes it: a large one is aligned to 32 inside a larger
/// block, after the block's address and, in a Debug build, a sentinel.
struct MicrosoftBuffer {
    MicrosoftBuffer(std::size_t size, bool is_debug) {
        constexpr std::size_t word = sizeof(void*);
        const std::size_t padding = size < 4096 ? 0 : (is_debug ? 2 * word : word) + 31;
        block.resize(size + padding);
        data = block.data();
        if (padding == 0)
            return;
        const auto start = reinterpret_cast<std::uintptr_t>(data);
        data += ((start + padding) & ~std::uintptr_t{31}) - start;
        std::memcpy(data - word, &start, word);
        if (is_debug)
            std::memset(data - (2 * word), 0xfa, word);
    }

    std::vector<char> block;
    char* data;
};

struct MicrosoftVector {
    MicrosoftVector(char* data, std::size_t size) : first(data), last(data), end(data + size) {}

    char* first;
    char* last;
    char* end;
};

struct MicrosoftString {
    MicrosoftString(char* data, std::size_t size) : pointer(data), capacity(size - 1) {}

    char* pointer;
    char rest_of_inline_bytes[16 - sizeof(char*)]{};
    std::size_t length = 3;
    std::size_t capacity;
};

struct LibcxxAlternateString {
    LibcxxAlternateString(char* data, std::size_t size) : pointer(data), capacity(size | is_long) {}

    static constexpr std::size_t is_long = std::size_t{1} << ((sizeof(std::size_t) * 8) - 1);

    char* pointer;
    std::size_t length = 3;
    std::size_t capacity;
};

} // namespace

TEMPLATE_TEST_CASE_METHOD(CheckedWith, "the containers of other standard libraries are known", "",
                          MicrosoftVector, MicrosoftString, LibcxxAlternateString) {
    const auto bytes = GENERATE(as<std::size_t>{}, 32, 4095, 4096, 100'000);
    const bool is_debug = GENERATE(false, true);
    // Blocks that are alive together differ in how far their data is from their start.
    std::vector<MicrosoftBuffer> buffers;
    buffers.reserve(8);
    while (buffers.size() < 8) {
        char* data = buffers.emplace_back(bytes, is_debug).data;
        auto& container = this->rewind.template make<TestType>(nullptr, std::size_t{0});
        CHECK_NOTHROW(this->rewind.snapshot());
        container = TestType{data, bytes};
        this->check_refused("an object of the type ");
        container = TestType{nullptr, 0};
    }
}

TEST_CASE_METHOD(Checked, "a padded block is refused if a state allocated it or was given it") {
    const bool is_debug = GENERATE(false, true);
    const bool is_allocated_by_state = GENERATE(false, true);
    std::optional<MicrosoftBuffer> buffer;
    if (is_allocated_by_state) {
        scheduler
            .spawn([&]() -> State {
                const char* data = buffer.emplace(5000, is_debug).data;
                co_await 1s;
                size = std::strlen(data);
            })
            .detach();
    } else {
        struct Owner {
            char* data;
            ~Owner() { data = nullptr; }
        };
        scheduler
            .spawn([this](const Owner& owner) { return pointing(owner.data, size); },
                   Owner{buffer.emplace(5000, is_debug).data})
            .detach();
    }
    check_refused("a local, parameter or capture of ");
}

TEST_CASE_METHOD(Checked, "a pointer into a large block that is not padded is a mere reference") {
    const auto offset = GENERATE(as<std::size_t>{}, 24, 32, 40);
    std::vector<char> outside;
    scheduler
        .spawn([&]() -> State {
            outside.resize(5000);
            co_return;
        })
        .detach();
    scheduler.spawn(pointing, outside.data() + offset, size).detach();
    CHECK_NOTHROW(rewind.snapshot());
}

namespace {

struct Wolf {
    int health = 5;
};

/// Has the game loop give `value` to a local of a state, which did not allocate it, and to the
/// world.
template <class T>
void check_known_by_layout(T value) {
    Checked game;
    T* local = nullptr;
    game.scheduler
        .spawn([&]() -> State {
            T held;
            local = &held;
            co_await 1s;
        })
        .detach();
    auto& in_world = game.rewind.make<T>();
    const Snapshot empty = game.rewind.snapshot();

    std::swap(*local, value);
    CHECK_THROWS_WITH(game.rewind.snapshot(),
                      ContainsSubstring("capture of 'lambda'") && ContainsSubstring(") owns "));
    std::swap(*local, value);
    std::swap(in_world, value);
    CHECK_THROWS_WITH(game.rewind.restore(empty), ContainsSubstring("an object of the type std::"));
}

State hunting(Wolf& wolf, const Wolf* other, std::size_t& size) {
    co_await race(1s, until([&wolf] { return wolf.health == 0; }));
    size = static_cast<std::size_t>(wolf.health) + static_cast<std::size_t>(other->health);
}

template <class Pointer>
State keeping(Pointer pointer, std::size_t& size) {
    co_await 1s;
    size = pointer ? 1 : 0;
}

State glancing(const std::unique_ptr<Wolf>& wolf, Rewind* allows) {
    const Wolf* volatile seen = wolf.get();
    if (allows)
        allows->allow(seen);
    co_await 1s;
    seen = nullptr;
}

struct Den {
    long visits = 0;
    const Wolf* wolf = nullptr;
};

struct WithWolves : Checked {
    WithWolves() {
        scheduler.defer([this] { bred = std::make_unique<Wolf>(); });
    }

    /// One that the game loop has allocated, and one that rewound code has.
    std::unique_ptr<Wolf> wild = std::make_unique<Wolf>();
    std::unique_ptr<Wolf> bred;
};

} // namespace

TEST_CASE("what the game loop has filled is known by its layout") {
    check_known_by_layout(std::string(100, 'x'));
    check_known_by_layout(std::u32string(100, U'x'));
    for (const std::size_t size : {1U, 4094U, 4095U, 4096U, 20'000'000U})
        check_known_by_layout(std::vector<char>(size));
    check_known_by_layout(std::map<int, int>{{1, 100}, {2, 70}});
    check_known_by_layout(std::unordered_map<int, int>{{1, 100}, {2, 70}});
    check_known_by_layout(std::list<int>{1, 2});
    check_known_by_layout(std::make_shared<Wolf>());
    check_known_by_layout(std::shared_ptr<Wolf>{std::make_unique<Wolf>()});
    check_known_by_layout(std::weak_ptr<Wolf>{std::make_shared<Wolf>()});
}

TEST_CASE_METHOD(Checked, "a deque that the game loop has made in a state's local is refused") {
    std::optional<std::deque<int>>* local = nullptr;
    scheduler
        .spawn([&]() -> State {
            std::optional<std::deque<int>> held;
            local = &held;
            co_await 1s;
        })
        .detach();
    local->emplace().push_back(1);
    check_refused_for_a_second("a local, parameter or capture of 'lambda'");
}

TEST_CASE_METHOD(WithWolves, "a unique_ptr from the game loop is refused wherever it goes") {
    using Pointer = std::unique_ptr<Wolf>;
    SECTION("the world") {
        rewind.make<Pointer>() = std::move(wild);
        check_refused("an object of the type std::unique_ptr<");
    }
    SECTION("the world, as an array whose elements have destructors") {
        rewind.make<std::unique_ptr<std::string[]>>() = std::make_unique<std::string[]>(3);
        check_refused("an object of the type std::unique_ptr<");
    }
    SECTION("the far end of a large and strictly aligned world") {
        struct alignas(8192) Large {
            std::array<char, 40'000> tiles;
            Pointer wolf;
        };
        rewind.make<Large>().wolf = std::move(wild);
        CHECK_THROWS_WITH(rewind.snapshot(),
                          ContainsSubstring("Large, at its byte 40000, may own"));
    }
    SECTION("a container in the arena") {
        rewind.make<std::pmr::vector<Pointer>>(rewind.resource()).push_back(std::move(wild));
        check_refused("an element of a std::pmr container");
    }
    SECTION("a parameter") {
        scheduler.spawn(keeping<Pointer>, std::move(wild), size).detach();
        check_refused_for_a_second("a local, parameter or capture of 'keeping'");
    }
    SECTION("a mailbox, and the state that takes it") {
        auto& mail = rewind.make<Mailbox<Pointer>>(scheduler);
        mail.send(std::move(wild));
        check_refused("a value of the type std::unique_ptr<");
        scheduler
            .spawn([&]() -> State {
                const Pointer wolf = co_await mail;
                co_await 1s;
            })
            .detach();
        scheduler.tick(0s);
        check_refused_for_a_second("a local, parameter or capture of 'lambda'");
    }
}

TEST_CASE_METHOD(Checked, "what a state allocates for its closure is refused") {
    scheduler
        .spawn([wolf = std::unique_ptr<Wolf>{}]() mutable -> State {
            wolf = std::make_unique<Wolf>();
            co_await 1s;
        })
        .detach();
    check_refused_for_a_second("a local, parameter or capture of 'lambda'");
}

TEST_CASE_METHOD(WithWolves, "reference and pointer parameters pass, but only in their frame") {
    scheduler.spawn(hunting, *bred, bred.get(), size).detach();
    auto& next = rewind.make<State>();
    scheduler.defer([&] { next = hunting(*bred, bred.get(), size); });
    scheduler
        .spawn([](Wolf& wolf, const std::string&,
                  std::size_t& sum) { return hunting(wolf, &wolf, sum); },
               *bred, std::string{"short"}, size)
        .detach();
    const Snapshot before = rewind.snapshot();
    scheduler.tick(1s);
    CHECK(size == 10);
    rewind.restore(before);

    scheduler.spawn(glancing, bred, nullptr).detach();
    check_refused_for_a_second("a local, parameter or capture of 'glancing'");
}

TEST_CASE_METHOD(WithWolves, "what make was given by reference passes, but only in that object") {
    struct Hunter {
        Wolf& prey;
    };
    rewind.make<Hunter>(*wild);
    rewind.make<Hunter>(*bred);
    CHECK_NOTHROW(rewind.snapshot());
    rewind.make<Den>().wolf = wild.get();
    CHECK_THROWS_WITH(rewind.snapshot(),
                      ContainsSubstring("Den, at its byte " + std::to_string(offsetof(Den, wolf)) +
                                        ", may own 4 bytes on the heap"));
}

TEST_CASE_METHOD(WithWolves,
                 "a roster's member may point to its roster's world, and nowhere else") {
    struct Cub {
        Wolf& mother;
        std::unique_ptr<Wolf> toy;
    };
    auto& cubs = rewind.make<Roster<Cub>>(scheduler, *bred);
    cubs.add();
    Cub& cub = cubs.add();
    const Snapshot two = rewind.snapshot();

    cub.toy = std::move(wild);
    CHECK_THROWS_WITH(rewind.restore(two), ContainsSubstring("Cub, at its byte") &&
                                               ContainsSubstring("may own 4 bytes on the heap"));
    cubs.erase(cub);
    rewind.restore(two);
    CHECK(cubs.size() == 2);
}

TEST_CASE_METHOD(WithWolves, "a plain pointer in an event is refused") {
    rewind.make<Signal<Wolf*>>(scheduler).send(wild.get());
    check_refused_for_a_second("a value in a Signal, Mailbox or Property may own 4 bytes");
}

TEST_CASE_METHOD(WithWolves, "allow passes pointers to an outside object, and to no other") {
    auto& den = rewind.make<Den>();
    den.wolf = bred.get();
    scheduler.spawn(glancing, bred, nullptr).detach();
    rewind.allow(*bred);
    CHECK_NOTHROW(rewind.restore(rewind.snapshot()));
    den.wolf = wild.get();
    check_refused("an object of the type ");
}

TEST_CASE_METHOD(WithWolves, "allow skips the bytes of an object in the arena, and no others") {
    auto& dens = rewind.make<std::array<Den, 2'000>>();
    dens.back().wolf = wild.get();
    rewind.allow(dens.back());
    const Snapshot allowed = rewind.snapshot();
    rewind.allow(dens.back().wolf);
    rewind.allow(dens.back().wolf);
    const std::size_t twice = rewind.snapshot().size();
    rewind.allow(dens.back().wolf);
    CHECK(rewind.snapshot().size() == twice);

    rewind.restore(allowed);
    CHECK_NOTHROW(rewind.snapshot());
    dens[dens.size() - 2].wolf = wild.get();
    check_refused("an object of the type ");
}

TEST_CASE_METHOD(WithWolves, "what a state allows of its locals ends with it") {
    scheduler.spawn(glancing, bred, &rewind).detach();
    CHECK_NOTHROW(rewind.snapshot());
    scheduler.tick(1s);
    scheduler.spawn(glancing, bred, nullptr).detach();
    check_refused_for_a_second("a local, parameter or capture of 'glancing'");
}

TEST_CASE_METHOD(Checked, "an all or race of a pmr vector holds nothing on the heap") {
    scheduler
        .spawn([this]() -> State {
            std::pmr::vector<State> states{rewind.resource()};
            states.push_back(pointing("one", size));
            co_await all(std::move(states));
            states.clear(); // NOLINT(bugprone-use-after-move)
            states.push_back(pointing("three", size));
            co_await race(std::move(states));
        })
        .detach();
    const Snapshot before = rewind.snapshot();
    scheduler.tick(2s);
    CHECK(size == 5);
    rewind.restore(before);
    scheduler.tick(1s);
    CHECK(size == 3);
}

TEST_CASE("a machine that is older than the Rewind is checked too") {
    Scheduler scheduler;
    scheduler
        .spawn([]() -> State {
            co_await 1s;
            const auto wolf = std::make_unique<Wolf>();
            co_await 1s;
        })
        .detach();
    const Rewind rewind{scheduler};
    CHECK_NOTHROW(rewind.snapshot());
    scheduler.tick(1s);
    CHECK_THROWS_WITH(rewind.snapshot(), ContainsSubstring("capture of 'lambda'"));
}

TEST_CASE_METHOD(Checked, "the check's notes on blocks go with them") {
    const auto churn = [this] {
        for (int count = 0; count < 500; ++count)
            scheduler.spawn(pointing, +"", size).detach();
        scheduler.tick(1s);
        return scheduler.peak_memory();
    };
    churn();
    const std::size_t warm = churn();
    for (int round = 0; round < 10; ++round)
        churn();
    CHECK(scheduler.peak_memory() <= warm + (warm / 8));
}
