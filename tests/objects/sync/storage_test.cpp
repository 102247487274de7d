// Mailboxes, semaphores and properties under rewind, and when memory runs out.

#include "schedule/scheduler_data.hpp"
#include "support/catch.hpp"
#include "support/scene.hpp"

#include <costate/rewind.hpp>
#include <costate/sync.hpp>

#include <array>
#include <new>

namespace {

struct Shared {
    explicit Shared(Scheduler& scheduler)
        : box(scheduler), token(scheduler, 1), level(scheduler, 0), permit(token.try_acquire()) {}

    Mailbox<int> box;
    Semaphore token;
    Property<int> level;
    Permit permit;
    int total = 0;
    Machine machine;
};

State gather(Shared& shared) {
    const auto got = co_await all(shared.box, shared.token.acquire(), shared.level.until_equal(20));
    shared.total = std::get<0>(got) + std::get<2>(got);
    co_await never();
}

/// Makes each allocation of the scheduler's arena fail while it lives.
class Shortage {
public:
    explicit Shortage(Scheduler& scheduler) {
        is_short = true;
        detail::Access::target(scheduler)->before_each_allocation([] {
            if (is_short)
                throw std::bad_alloc{};
        });
    }
    ~Shortage() { is_short = false; }

private:
    static inline bool is_short = false;
};

} // namespace

TEST_CASE("a restore brings back values, permits and hand-overs that were still to come") {
    Scheduler scheduler;
    Rewind rewind{scheduler, Rewind::unchecked};
    auto& shared = rewind.make<Shared>(scheduler);
    shared.machine = scheduler.spawn(gather, shared);
    const Snapshot waiting = rewind.snapshot();
    shared.box.send(1);
    shared.box.send(2);
    shared.permit = {};
    shared.level.set(20);
    shared.level.set(30);
    const Snapshot queued = rewind.snapshot();

    for (int round = 0; round < 2; ++round) {
        scheduler.tick(1s);
        CHECK(shared.total == 21);
        CHECK(shared.box.try_take() == 2);

        rewind.restore(waiting);
        scheduler.tick(1s);
        CHECK(shared.total == 0);
        CHECK(shared.box.size() == 0);
        CHECK(shared.level.get() == 0);
        CHECK(shared.permit);
        rewind.restore(queued);
    }
    shared.machine.stop();
    CHECK(shared.token.available() == 1);
}

TEST_CASE("snapshot and restore name a mailbox, semaphore, permit or property outside the arena") {
    Scheduler scheduler;
    Rewind rewind{scheduler, Rewind::unchecked};
    auto& shared = rewind.make<Shared>(scheduler);
    const Snapshot before = rewind.snapshot();
    const auto check_refused = [&]([[maybe_unused]] auto outside, std::string_view name) {
        const Mentioning refusal{name, "is kept outside the arena", "Rewind::make"};
        CHECK(refusal == error_of([&] { static_cast<void>(rewind.snapshot()); }));
        CHECK(refusal == error_of([&] { rewind.restore(before); }));
    };
    check_refused(Mailbox<>{scheduler}, "a Mailbox");
    check_refused(Semaphore{scheduler, 1}, "a Semaphore");
    check_refused(Property<int>{scheduler, 1}, "a Property");
    check_refused(shared.token.acquire(), "a wait");
    check_refused(shared.level.until_equal(1), "a wait");
    check_refused(std::move(shared.permit), "a Permit");
    rewind.restore(before);
    CHECK(shared.permit);
}

TEST_CASE("a call that runs out of memory throws and changes nothing") {
    Scheduler scheduler;
    Shared shared{scheduler};
    shared.machine = scheduler.spawn(gather, shared);
    const Shortage shortage{scheduler};
    CHECK_THROWS_AS(Mailbox<>{scheduler}, std::bad_alloc);
    CHECK_THROWS_AS(Semaphore(scheduler, 1), std::bad_alloc);
    CHECK_THROWS_AS(Property<int>(scheduler, 1), std::bad_alloc);
    CHECK_THROWS_AS(shared.box.send(1), std::bad_alloc);
    CHECK_THROWS_AS(shared.level.set(20), std::bad_alloc);
    CHECK(shared.box.size() == 0);
    CHECK(shared.level.get() == 0);
}

TEST_CASE_METHOD(Scene, "with no memory left, values and permits are still handed over") {
    Shared shared{scheduler};
    catch_faults();
    const std::array machines{spawn([&]() -> State { shared.total = co_await shared.box; }),
                              spawn([&]() -> State {
                                  const Permit permit = co_await shared.token.acquire();
                                  note("acquired");
                                  co_await never();
                              })};
    shared.box.send(7);
    const Shortage shortage{scheduler};
    shared.permit = {};
    scheduler.tick(0s);
    CHECK(shared.total == 7);
    CHECK(notes() == "0: acquired");
    CHECK(machines[1].running());
}
