#include "random_programs/random.hpp"
#include "support/catch.hpp"
#include "support/scene.hpp"

#include <costate/inspect.hpp>
#include <costate/sync.hpp>
#include <costate/time_group.hpp>

#include <algorithm>
#include <memory>
#include <optional>

namespace {

struct Office : Scene {
    using Scene::Scene;

    State take_one(const char* who) {
        const int value = co_await box;
        note(who, value);
    }

    State take_all(const char* who) {
        for (;;)
            co_await take_one(who);
    }

    State send_after(Duration delay, int value) {
        co_await delay;
        box.send(value);
        note("sent", value);
    }

    Mailbox<int> box{scheduler};
};

} // namespace

TEST_CASE("a mailbox is move-only, and is awaited by name") {
    STATIC_CHECK(std::is_nothrow_move_constructible_v<Mailbox<int>>);
    STATIC_CHECK(std::is_nothrow_move_assignable_v<Mailbox<>>);
    STATIC_CHECK_FALSE(std::is_copy_constructible_v<Mailbox<int>>);
    STATIC_CHECK(Awaitable<Mailbox<int>&>);
    STATIC_CHECK_FALSE(Awaitable<Mailbox<int>>);
    STATIC_CHECK_FALSE(Awaitable<const Mailbox<int>&>);
}

TEST_CASE_METHOD(Office, "a mailbox keeps values, and gives the oldest at once") {
    for (const int value : {1, 2, 3})
        box.send(value);
    scheduler.tick(1s);
    CHECK(box.size() == 3);
    CHECK(box.try_take() == 1);
    const Machine machine = spawn(take_all("a"));
    CHECK(notes() == "1000: a 2, a 3");
    CHECK(box.size() == 0);
    CHECK_FALSE(box.try_take());
}

TEST_CASE_METHOD(Office, "each value goes to the longest waiting, whatever the spawn order") {
    const Machine late = spawn([&]() -> State {
        co_await 1ms;
        co_yield take_one("late");
    });
    const Machine a = spawn(take_one("a"));
    const Machine b = spawn(take_one("b"));
    scheduler.tick(1ms);
    box.send(1);
    CHECK(notes().empty());
    scheduler.tick(1ms);
    box.send(2);
    box.send(3);
    scheduler.tick(1ms);
    CHECK(notes() == "1: a 1; 2: b 2, late 3");
}

TEST_CASE_METHOD(Office, "a value sent by a timer arrives after the timers of that instant") {
    const Machine taker = spawn(take_all("got"));
    const Machine sender = spawn(send_after(300ms, 1));
    const Machine same = spawn(then(300ms, "same"));
    const Machine later = spawn(then(301ms, "later"));
    scheduler.tick(1s);
    CHECK(notes() == "300: sent 1, same, got 1; 301: later");
}

TEST_CASE_METHOD(Office, "values take their turn among signals") {
    const Machine listener = spawn(feel("hit"));
    const Machine a = spawn(take_one("a"));
    const Machine b = spawn(take_one("b"));
    hit.send(1);
    box.send(2);
    box.send(3);
    hit.send(4);
    scheduler.tick(0s);
    CHECK(notes() == "0: hit 1, a 2, b 3, hit 4");
}

TEST_CASE_METHOD(Office, "a newcomer takes only what is not owed to awake waiters") {
    const Machine a = spawn(take_one("a"));
    box.send(1);
    CHECK_FALSE(box.try_take());
    const Machine b = spawn(take_one("b"));
    box.send(2);
    CHECK_FALSE(box.try_take());
    box.send(3);
    const Machine c = spawn(take_one("c"));
    CHECK(notes() == "0: c 1");
    scheduler.tick(0s);
    CHECK(notes() == "0: a 2, b 3");
}

TEST_CASE_METHOD(Office, "a lost race loses no value") {
    const Machine machine = spawn([&]() -> State {
        const auto first = co_await race(bell, box);
        note("won by", static_cast<double>(first.index()));
        co_await 100ms;
        co_yield take_one("got");
    });
    bell.send();
    box.send(7);
    scheduler.tick(50ms);
    CHECK(box.try_take() == 7);
    box.send(8);
    scheduler.tick(50ms);
    CHECK(notes() == "0: won by 0; 100: got 8");
}

TEST_CASE_METHOD(Office, "a machine's conditions are checked before it is handed a value") {
    bool dead = false;
    const Machine killer = spawn([&]() -> State {
        co_await 100ms;
        box.send(1);
        dead = true;
    });
    const auto is_dead = [&] { return dead; };
    const Machine a = spawn(then(race(until(is_dead), take_one("a")), "dead"));
    const Machine b = spawn(take_one("b"));
    scheduler.tick(1s);
    CHECK(notes() == "100: dead, b 1");
}

TEST_CASE_METHOD(Office, "each branch of an all takes a value, and a cancelled all returns them") {
    Machine machine = spawn([&]() -> State {
        for (;;) {
            const auto both = co_await all(box, box);
            note("both", std::get<0>(both) * 10 + std::get<1>(both));
        }
    });
    for (const int value : {1, 2, 3})
        box.send(value);
    scheduler.tick(0s);
    machine.stop();
    CHECK(notes() == "0: both 12");
    CHECK(box.try_take() == 3);
}

TEST_CASE_METHOD(Office, "an all that times out puts back what it took, in the old order") {
    Mailbox<> tokens{scheduler};
    Semaphore anvil{scheduler, 1};
    auto recipe = all(box, race(never(), box), all(tokens, box), anvil.acquire(), bell);
    const Machine crafter = spawn(then(within(1s, std::move(recipe)), "gave up"));
    tokens.send();
    for (const int value : {1, 2, 3, 4})
        box.send(value);
    scheduler.tick(500ms);
    CHECK(box.size() == 1);
    const Machine next = spawn(then(all(tokens), "token"));
    scheduler.tick(1s);
    CHECK(notes() == "1000: gave up, token");
    CHECK(anvil.available() == 1);
    for (const int value : {1, 2, 3, 4})
        CHECK(box.try_take() == value);
}

TEST_CASE_METHOD(Office, "an all that ends keeps what it took, as the winner of a race too") {
    const Machine crafter = spawn(then(race(all(box, box), all(box, never())), "made"));
    for (const int value : {1, 2})
        box.send(value);
    scheduler.tick(0s);
    CHECK(notes() == "0: made");
    CHECK(box.size() == 0);
}

TEST_CASE_METHOD(Office, "a halted waiter is passed over, but keeps its place") {
    const bool is_pushed = GENERATE(false, true);
    Machine a = spawn(take_one("a"));
    const Machine b = spawn(take_one("b"));
    const Machine c = spawn(take_one("c"));
    box.send(1);
    if (is_pushed)
        a.push(then(10ms, "back"));
    else
        a.pause();
    scheduler.tick(10ms);
    a.resume();
    box.send(2);
    box.send(3);
    scheduler.tick(0s);
    CHECK(notes() == (is_pushed ? "0: b 1; 10: back, a 2, c 3" : "0: b 1; 10: a 2, c 3"));
}

TEST_CASE_METHOD(Office, "a waiter that is held through a send gets the value as it goes on") {
    Machine machine = spawn(take_one("got"));
    Hold hold = machine.hold();
    box.send(1);
    scheduler.tick(80ms);
    CHECK(box.size() == 1);
    hold = {};
    CHECK(notes() == "80: got 1");
}

TEST_CASE_METHOD(Office, "the members of a held group get their values as it goes on") {
    TimeGroup enemies{scheduler};
    Machine a = spawn(take_one("a"));
    Machine b = spawn(take_one("b"));
    enemies.add(a);
    enemies.add(b);
    Hold hit_stop = enemies.hold();
    box.send(1);
    scheduler.tick(80ms);
    hit_stop = {};
    CHECK(notes() == "80: a 1");
}

TEST_CASE_METHOD(Office, "a Resumable keeps its place, even in another machine") {
    Resumable body{take_one("body")};
    const auto await_body = [&]() -> State { co_await body; };
    Machine first = spawn(await_body);
    const Machine other = spawn(take_one("other"));
    first.stop();
    const Machine second = spawn(await_body);
    box.send(1);
    scheduler.tick(0s);
    CHECK(notes() == "0: body 1");
    CHECK_FALSE(second.running());
}

TEST_CASE_METHOD(Office, "a machine at speed zero still gets values") {
    Machine machine = spawn(take_one("got"));
    machine.set_speed(0);
    const Machine sender = spawn(send_after(5ms, 1));
    scheduler.tick(1s);
    CHECK(notes() == "5: sent 1, got 1");
}

TEST_CASE("waiters keep their order through any pauses and cancellations") {
    for (std::uint64_t seed = 1; seed <= 10; ++seed) {
        random_programs::Random random{seed};
        Scheduler scheduler;
        Mailbox<> box{scheduler};
        std::vector<Machine> line;
        const auto take = [&]() -> State { co_await box; };
        const auto is_awake = [](const Machine& each) { return each.running() && !each.paused(); };
        while (line.size() < 80)
            line.push_back(scheduler.spawn(take));

        for (int step = 0; step < 600; ++step) {
            Machine& machine = random.pick(line);
            const int choice = random.below(20);
            const auto first = std::ranges::find_if(line, is_awake);
            if (choice < 7) {
                machine.pause();
            } else if (choice < 16) {
                machine.resume();
            } else if (choice == 16) {
                machine.stop();
            } else if (choice == 17) {
                line.push_back(scheduler.spawn(take));
            } else if (first != line.end()) {
                box.send();
                scheduler.tick(0s);
                REQUIRE_FALSE(first->running());
            }
        }
    }
}

TEST_CASE_METHOD(Office, "clear destroys the values, and waiters go on waiting") {
    const Machine machine = spawn(take_one("got"));
    box.send(1);
    box.clear();
    scheduler.tick(1ms);
    box.send(2);
    scheduler.tick(1ms);
    CHECK(notes() == "1: got 2");
}

TEST_CASE_METHOD(Scene, "a mailbox of void counts") {
    Mailbox<> knocks{scheduler};
    for (int knock = 0; knock < 3; ++knock)
        knocks.send();
    CHECK(knocks.try_take());
    const Machine machine = spawn([&]() -> State {
        while (co_await within(10ms, knocks))
            note("knock");
        note("quiet");
    });
    scheduler.tick(1s);
    CHECK(notes() == "0: knock, knock; 10: quiet");
    CHECK_FALSE(knocks.try_take());
}

TEST_CASE_METHOD(Scene, "a move-only value reaches a successor through on") {
    Mailbox<std::unique_ptr<int>> parcels{scheduler};
    const auto open = [&](std::unique_ptr<int> parcel) -> State {
        note("opened", *parcel);
        co_return;
    };
    const Machine machine = spawn([&]() -> State { co_await on(parcels, open); });
    for (const int value : {1, 2, 3})
        parcels.send(std::make_unique<int>(value));
    scheduler.tick(0s);
    CHECK(notes() == "0: opened 1");
    CHECK(*parcels.try_take().value() == 2);
}

TEST_CASE_METHOD(Office, "waits follow a mailbox that moves, and the old one is refused") {
    const Machine machine = spawn(take_one("got"));
    Mailbox<int> moved = std::move(box);
    moved.send(1);
    scheduler.tick(0s);
    CHECK(notes() == "0: got 1");

    const Mentioning refusal{"a Mailbox", "moved from", "Use the one that it was moved to"};
    CHECK(refusal == error_of([&] { box.send(2); }));
    CHECK(refusal == error_of([&] { box.clear(); }));
    CHECK(refusal == error_of([&] { static_cast<void>(box.size()); }));
    CHECK(refusal == error_of([&] { static_cast<void>(box.try_take()); }));
    CHECK(refusal == error_of([&] { static_cast<void>(spawn(take_one("never"))); }));
}

TEST_CASE_METHOD(Office, "another scheduler's machine is refused, and takes no value") {
    Scheduler other;
    box.send(1);
    CHECK(Mentioning{"take_one", "a Mailbox of another scheduler", "Make that with"} ==
          error_of([&] { static_cast<void>(other.spawn(take_one("never"))); }));
    CHECK(box.size() == 1);
}

TEST_CASE_METHOD(Office, "values outlive their mailbox for those that wait already") {
    Machine a = spawn(take_one("a"));
    const Machine b = spawn(take_one("b"));
    Machine c = spawn(take_one("c"));
    a.pause();
    c.pause();
    box.send(1);
    box.send(2);
    box = Mailbox<int>{scheduler};
    scheduler.tick(1ms);
    a.resume();
    c.resume();
    scheduler.tick(1s);
    CHECK(notes() == "0: b 1; 1: a 2");
    CHECK(c.running());
}

TEST_CASE("a mailbox still keeps values after its scheduler has gone") {
    std::optional<Scheduler> scheduler{std::in_place};
    Mailbox<std::string> box{*scheduler};
    const Machine machine = scheduler->spawn([&]() -> State { co_await box; });
    box.send(std::string(40, 'a'));
    scheduler.reset();
    box.send(std::string(40, 'b'));
    CHECK(box.try_take() == std::string(40, 'a'));
    CHECK(box.size() == 1);
}

TEST_CASE("a value's destructor may destroy its mailbox and scheduler") {
    std::optional<Scheduler> scheduler{std::in_place};
    std::optional<Mailbox<std::shared_ptr<void>>> box{*scheduler};
    const auto destroy_both = [&](void*) {
        box.reset();
        scheduler.reset();
    };
    box->send({nullptr, destroy_both});
    box->send(std::make_shared<int>());
    box->clear();
    CHECK_FALSE(box);
}

TEST_CASE("a mailbox that grows without end in one instant meets the events limit") {
    Office office{{.events = 100}};
    office.catch_faults();
    const auto breed = [&]() -> State {
        for (;;) {
            co_await office.box;
            office.box.send(1);
            office.box.send(2);
        }
    };
    const Machine machine = office.spawn(breed);
    office.box.send(0);
    office.scheduler.tick(1s);
    CHECK_FALSE(machine.running());
    CHECK(Mentioning{"more than 100 events in one instant"} == office.faults());
    CHECK(office.box.size() == 50);

    const Machine flood = office.spawn([&]() -> State {
        for (;;)
            office.box.send(1);
        co_return;
    });
    office.scheduler.tick(0s);
    CHECK(Mentioning{"a loop that never waits"} == office.faults());
}

TEST_CASE("two machines that answer each other without end meet the events limit") {
    Scene scene{{.events = 100}};
    scene.catch_faults();
    Mailbox<> left{scene.scheduler};
    Mailbox<> right{scene.scheduler};
    const auto answer = [](Mailbox<>& in, Mailbox<>& out) -> State {
        for (;;) {
            co_await in;
            out.send();
        }
    };
    const Machine a = scene.spawn(answer, left, right);
    const Machine b = scene.spawn(answer, right, left);
    left.send();
    scene.scheduler.tick(1s);
    CHECK(Mentioning{"more than 100 events in one instant"} == scene.faults());
}

TEST_CASE("waiters whose conditions keep them from a value without end meet the events limit") {
    Office office{{.events = 100}};
    office.catch_faults();
    int turn = -1;
    const auto dodge = [&](int self) -> State {
        const auto is_my_turn = [&] { return turn == self; };
        for (;;) {
            co_await race(until(is_my_turn), office.box);
            turn = 1 - self;
        }
    };
    const Machine a = office.spawn(dodge, 0);
    const Machine b = office.spawn(dodge, 1);
    const Machine starter = office.spawn([&]() -> State {
        co_await 1ms;
        turn = 0;
        office.box.send(1);
    });
    office.scheduler.tick(1s);
    CHECK(Mentioning{"more than 100 events in one instant"} == office.faults());
}

TEST_CASE_METHOD(Office, "the live tree and transitions name a mailbox") {
    const Machine machine = spawn(take_one("got"));
    CHECK(inspect(machine).tree.back().name == "mailbox");
    const Trace trace{scheduler};
    box.send(1);
    scheduler.tick(0s);
    CHECK(trace.transitions().back().cause == "mailbox");
}
