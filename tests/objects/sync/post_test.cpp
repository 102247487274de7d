// `Scheduler::post` on one thread. The tests with several are in the folder `threads`.

#include "support/catch.hpp"
#include "support/scene.hpp"

#include <costate/rewind.hpp>

#include <memory>
#include <stdexcept>

TEST_CASE_METHOD(Scene, "the next tick calls what was posted, in order, before its first step") {
    scheduler.tick(5ms);
    const Machine waiter = spawn(then(next_frame(), "frame"));
    const Machine listener = spawn(hear("bell"));
    scheduler.post([&] { note("first"); });
    scheduler.post([&, owned = std::make_unique<int>(2)] {
        note("second", *owned);
        bell.send();
    });
    CHECK(notes().empty());
    run(2, 10ms);
    CHECK(notes() == "5: first, second 2, frame, bell");
}

TEST_CASE_METHOD(Scene, "what is posted during a tick waits for the next") {
    const Machine machine = spawn([&]() -> State {
        co_await 1ms;
        scheduler.post([&] { note("from a state"); });
    });
    scheduler.post([&] { scheduler.post([&] { note("from a post"); }); });
    run(2, 10ms);
    CHECK(notes() == "10: from a post, from a state");
}

TEST_CASE_METHOD(Scene, "a machine that a post spawns runs as if spawned just before the tick") {
    scheduler.post([&] {
        spawn(then(next_frame(), "frame")).detach();
        spawn(then(4ms, "timer")).detach();
    });
    scheduler.tick(10ms);
    CHECK(notes() == "0: frame; 4: timer");
}

TEST_CASE_METHOD(Scene, "an exception from a post is a fault, and the tick completes") {
    const Machine machine = spawn(then(1ms, "timer"));
    scheduler.post([] { throw std::runtime_error{"oops"}; });
    scheduler.post([&] { note("next"); });
    CHECK(error_of<std::runtime_error>([&] { scheduler.tick(1ms); }) == "oops");
    CHECK(notes() == "0: next; 1: timer");

    catch_faults();
    scheduler.post([&] { scheduler.tick(1s); });
    scheduler.tick(1ms);
    CHECK(Mentioning{"tick was called from inside"} == faults());
    CHECK(scheduler.now() == 2ms);
}

TEST_CASE_METHOD(Scene, "a refused tick leaves the posts for the next") {
    scheduler.post([&] { note("called"); });
    CHECK_THROWS_AS(scheduler.tick(-1s), Error);
    CHECK(notes().empty());
    scheduler.tick(0s);
    CHECK(notes() == "0: called");
}

TEST_CASE("posts that are left when the scheduler is destroyed are dropped") {
    const auto calls = std::make_shared<int>(0);
    {
        Scheduler scheduler;
        const auto post_again = [&](void*) { scheduler.post([calls] { ++*calls; }); };
        scheduler.post([calls, last = std::shared_ptr<void>{nullptr, post_again}] { ++*calls; });
        scheduler.post([machine = scheduler.spawn([]() -> State { co_await never(); })] {});
    }
    CHECK(*calls == 0);
    CHECK(calls.use_count() == 1);
}

TEST_CASE("a restore neither drops posts nor brings them back") {
    Scheduler scheduler;
    Rewind rewind{scheduler, Rewind::unchecked};
    std::string called;
    scheduler.post([&] { called += 'a'; });
    const Snapshot before = rewind.snapshot();
    scheduler.tick(1s);
    scheduler.post([&] { called += 'b'; });
    rewind.restore(before);
    scheduler.tick(1s);
    CHECK(called == "ab");
}
