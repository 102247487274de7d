#include "support/catch.hpp"

#include <costate/costate.hpp>
#include <costate/rewind.hpp>

#include <cstdint>
#include <cstring>
#include <memory>
#include <optional>
#include <string>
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

struct Checked {
    void check_refused(const std::string& holder) {
        const std::string reason = "was refused: " + holder;
        CHECK_THROWS_WITH(rewind.snapshot(), ContainsSubstring(reason) &&
                                                 ContainsSubstring("bytes on the heap") &&
                                                 ContainsSubstring("std::pmr container"));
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
        CHECK_THROWS_WITH(this->rewind.snapshot(), ContainsSubstring("rewind_check_test.cpp:29)"));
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
        this->check_refused("an object from Rewind::make");
    }
    SECTION("the world, filled by the game loop") {
        this->rewind.template make<TestType>().resize(100);
        this->check_refused("an object from Rewind::make");
    }
    SECTION("a queued event") {
        this->rewind.template make<Signal<TestType>>(runs).send(filled<TestType>());
        this->check_refused_for_a_second("a queued event");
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

State pointing(const char* pointer, std::size_t& size) {
    co_await 1s;
    size = std::strlen(pointer);
}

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
        this->check_refused("an object from Rewind::make");
        container = TestType{nullptr, 0};
    }
}

TEST_CASE_METHOD(Checked, "a padded block is refused if a state allocated it or was given it") {
    const bool is_debug = GENERATE(false, true);
    const bool is_allocated_by_state = GENERATE(false, true);
    std::optional<MicrosoftBuffer> buffer;
    if (is_allocated_by_state) {
        scheduler
            .spawn([&]() -> State { co_await pointing(buffer.emplace(5000, is_debug).data, size); })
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
