// However long a chain of things that end each other is, it ends on a small stack.

#include "support/scene.hpp"
#include "support/small_stack.hpp"

#include <algorithm>
#include <memory>
#include <numeric>
#include <optional>
#include <random>

namespace {

constexpr int links = 10'000;
// AddressSanitizer has an arena to poison for each.
constexpr int linked_schedulers = under_address_sanitizer ? 1'000 : links;

std::vector<int> numbers(int count) {
    std::vector<int> all(static_cast<std::size_t>(count));
    std::iota(all.begin(), all.end(), 0);
    return all;
}

/// Its links note their numbers as they end.
struct Chain {
    std::vector<int> ended;
    int replaced = 0;
    Scene scene;
    std::vector<Machine> machines;

    Chain() { scene.catch_faults(); }

    auto link(int number) {
        return on_exit([this, number] { ended.push_back(number); });
    }

    /// The same, as something to move around.
    std::shared_ptr<void> token(int number) {
        return {nullptr, [this, number](void*) { ended.push_back(number); }};
    }

    Machine& machine(int number) { return machines.at(static_cast<std::size_t>(number)); }

    template <class End>
    void check_ends_in_order(End end, int count = links) {
        REQUIRE(ended.empty());
        on_small_stack(end, tight_stack_kibibytes);
        CHECK(std::ranges::equal(ended, numbers(count)));
        CHECK(scene.faults().empty());
    }
};

State resting() {
    co_await never();
}

State replacement(Chain& chain) {
    ++chain.replaced;
    co_await never();
}

State segment(Chain& chain, int number, bool bursts) {
    co_await 1ms;
    Machine tail;
    if (number + 1 < links)
        tail = chain.scene.spawn(segment(chain, number + 1, bursts));
    const auto burst = on_exit([&] {
        if (bursts)
            chain.scene.spawn(replacement(chain)).detach();
    });
    const auto guard = chain.link(number);
    co_await never();
}

template <class Exit>
State with_exit(Chain& chain, int number, Exit exit) {
    const auto guard = on_exit([&] {
        chain.ended.push_back(number);
        if (number + 1 < links)
            exit(chain.machine(number + 1));
    });
    co_await never();
}

template <class Exit>
void spawn_with_exits(Chain& chain, Exit exit) {
    for (int number = 0; number < links; ++number)
        chain.machines.push_back(chain.scene.spawn(with_exit(chain, number, exit)));
}

State holding(Chain& chain, int number, std::unique_ptr<Resumable> next) {
    const auto guard = chain.link(number);
    const std::unique_ptr<Resumable> held = std::move(next);
    co_await never();
}

State start_and_freeze(Resumable& child) {
    co_await race(child, until([] { return true; }));
}

/// Members end in reverse, so the token goes before what follows it in the chain.
template <class Next>
struct Link {
    Next next;
    std::shared_ptr<void> token;
};

State wrapping(Link<State> link) {
    co_await std::move(link.next);
}

State hosting(Link<std::unique_ptr<Scheduler>> link) {
    static_cast<void>(link);
    co_await never();
}

State nested(Scene& scene, int number, int last) {
    const auto guard = on_exit([&] {
        if (number == 1 || number >= 64)
            scene.note("end", number);
    });
    co_await 1ms;
    const Machine next = number < last ? scene.spawn(nested(scene, number + 1, last)) : Machine{};
    co_await never();
}

} // namespace

TEST_CASE_METHOD(Scene, "64 ends nest, and the rest follow before the outermost call returns") {
    Machine head = spawn(nested(*this, 1, 66));
    scheduler.tick(100ms);
    head.stop();
    CHECK(notes() == "100: end 64, end 1, end 66, end 65");
}

TEST_CASE_METHOD(Chain, "a chain of machines that own each other ends") {
    const bool bursts = GENERATE(false, true);
    Machine head = scene.spawn(segment(*this, 0, bursts));
    scene.scheduler.tick(20s);
    check_ends_in_order([&] { head = {}; });
    CHECK(replaced == (bursts ? links : 0));
}

TEST_CASE_METHOD(Chain, "a chain of exit actions that stop the next machine ends") {
    spawn_with_exits(*this, [](Machine& next) { next.stop(); });
    check_ends_in_order([&] { machine(0).stop(); });
}

TEST_CASE_METHOD(Chain, "a chain of exit actions that call go on the next machine ends") {
    spawn_with_exits(*this, [this](Machine& next) { next.go(replacement(*this)); });
    check_ends_in_order([&] { machine(0).go(replacement(*this)); });
    CHECK(replaced == links);
}

TEST_CASE_METHOD(Chain, "a chain in which an observer stops the next machine ends") {
    spawn_with_exits(*this, [](Machine&) {});
    const Watch watch = scene.scheduler.observe([&](const Transition& transition) {
        if (transition.id < links)
            machines.at(static_cast<std::size_t>(transition.id)).stop();
    });
    check_ends_in_order([&] { machine(0).stop(); });
}

TEST_CASE_METHOD(Chain, "a chain of frozen Resumables on the heap ends") {
    std::unique_ptr<Resumable> head;
    for (int number = links; number-- > 0;) {
        head = std::make_unique<Resumable>(holding(*this, number, std::move(head)));
        machines.push_back(scene.spawn(start_and_freeze(*head)));
    }
    on_small_stack([&] { head.reset(); }, tight_stack_kibibytes);
    std::ranges::sort(ended);
    CHECK(std::ranges::equal(ended, numbers(links)));
}

TEST_CASE_METHOD(Chain, "a chain of unstarted states that are each other's parameters ends") {
    State head;
    for (int number = links; number-- > 0;)
        head = wrapping({std::move(head), token(number)});
    check_ends_in_order([&] { head = {}; });
}

TEST_CASE_METHOD(Chain, "a chain of observers that own each other's Watch ends") {
    Watch head;
    for (int number = links; number-- > 0;) {
        head = scene.scheduler.observe(
            [link = Link<Watch>{std::move(head), token(number)}](const Transition&) {});
    }
    check_ends_in_order([&] { head = {}; });
}

TEST_CASE_METHOD(Chain, "a chain of schedulers that own each other ends") {
    const std::string owner = GENERATE("state", "handler", "event");
    CAPTURE(owner);
    using Owned = Link<std::unique_ptr<Scheduler>>;
    std::unique_ptr<Scheduler> head;
    for (int number = linked_schedulers; number-- > 0;) {
        Owned link{std::move(head), token(number)};
        head = std::make_unique<Scheduler>();
        if (owner == "state")
            head->spawn(hosting(std::move(link))).detach();
        else if (owner == "handler")
            head->on_error([kept = std::move(link)](const Fault&) {});
        else
            Signal<std::shared_ptr<Owned>>{*head}.send(std::make_shared<Owned>(std::move(link)));
    }
    check_ends_in_order([&] { head.reset(); }, linked_schedulers);
}

TEST_CASE_METHOD(Scene, "many Watches end in any order, and from inside observers") {
    const std::string order = GENERATE("oldest first", "newest first", "shuffled");
    const bool from_inside = GENERATE(false, true);
    CAPTURE(order, from_inside);
    std::vector<int> doomed = numbers(links);
    if (order == "newest first")
        std::ranges::reverse(doomed);
    if (order == "shuffled")
        std::shuffle(doomed.begin(), doomed.end(), std::mt19937{1});

    std::vector<int> called;
    std::vector<Watch> watches;
    const auto end_most = [&] {
        for (const int number : std::exchange(doomed, {})) {
            if (number % 4'000 != 1)
                watches[static_cast<std::size_t>(number)] = {};
        }
    };
    for (const int number : numbers(links)) {
        watches.push_back(scheduler.observe([&, number](const Transition&) {
            end_most();
            called.push_back(number);
        }));
    }
    if (!from_inside)
        end_most();

    Machine machine = spawn(resting);
    CHECK(called == (from_inside ? std::vector{0, 1, 4'001, 8'001} : std::vector{1, 4'001, 8'001}));
    called.clear();
    machine.stop();
    CHECK(called == std::vector{1, 4'001, 8'001});
}
