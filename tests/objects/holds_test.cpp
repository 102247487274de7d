// What a hold keeps, whom it stops, and when those that it frees go on.

#include "support/catch.hpp"
#include "support/scene.hpp"

#include <optional>

namespace {

struct Held : Scene {
    using Scene::Scene;

    TimeGroup world{scheduler};
    TimeGroup fighters{scheduler, world};
    Machine victim{scheduler};

    Machine member_of(TimeGroup& group) {
        Machine machine{scheduler};
        group.add(machine);
        return machine;
    }

    State stop_time(TimeGroup& group, Duration length) {
        const Hold hold = group.hold();
        co_await length;
    }

    State listen() {
        for (;;) {
            const auto event = co_await race(bell, hit.when([](int damage) { return damage > 0; }));
            event.index() == 0 ? note("bell") : note("hit", std::get<1>(event));
        }
    }
};

} // namespace

TEST_CASE_METHOD(Held, "a held machine gets the signals that it waited on, in their order") {
    fighters.add(victim);
    victim.go(listen());
    hit.send(1);
    std::optional<Hold> hold = GENERATE(false, true) ? victim.hold() : world.hold();
    run(1, 100ms);
    bell.send();
    hit.send(0);
    hit.send(2);
    run(1, 100ms);
    hit.send(3);
    CHECK(notes().empty());
    hold.reset();
    CHECK(notes() == "200: hit 1, bell, hit 2");
    run(1, 100ms);
    CHECK(notes() == "200: hit 3");
}

TEST_CASE_METHOD(Held, "a hit-stop does not swallow a release") {
    input.press(Key::jump);
    input.press(Key::attack);
    const Machine older = spawn([&]() -> State {
        co_await input.released(Key::attack);
        co_await stop_time(fighters, 80ms);
    });
    Machine hero = member_of(fighters);
    const Key key = GENERATE(Key::jump, Key::attack, Key::left);
    hero.go(then(input.released(key), "released"));
    run(1, 20ms);
    // The first release starts the hit-stop, before the hero's turn at it.
    input.release(Key::attack);
    input.release(Key::jump);
    input.press(Key::jump);
    input.press(Key::left);
    run(2, 1s);
    CHECK(notes() == (key == Key::left ? "" : "100: released"));
}

TEST_CASE_METHOD(Held, "a hit-stop does not swallow a landing") {
    fighters.add(victim);
    victim.go(then(all(bell), "landed"));
    bell.send();
    spawn(stop_time(fighters, 80ms)).detach();
    run(10, 16ms);
    CHECK(notes() == "80: landed");
}

TEST_CASE_METHOD(Held, "a machine that is held in the middle of an event still gets it, once") {
    const auto strike = [&]() -> State {
        co_await bell;
        const Hold hold = fighters.hold();
        if (scheduler.now() == 0s)
            co_await 80ms;
    };
    Machine striker = spawn(strike);
    Machine later = member_of(fighters);
    later.go(hear("bell"));
    bell.send();
    run(1, 100ms);
    CHECK(notes() == "80: bell");
    striker.go(strike);
    bell.send();
    run(1, 100ms);
    CHECK(notes() == "100: bell");
}

TEST_CASE_METHOD(Held, "a machine that starts a hit-stop on itself loses no blow to any branch") {
    const auto flinch = [&]() -> State {
        for (;;) {
            const int damage = co_await hit;
            note("flinch", damage);
            Machine stop = spawn(then(0s, "stop"));
            fighters.remove(stop);
            stop.go(stop_time(fighters, 50ms));
            stop.detach();
        }
    };
    fighters.add(victim);
    victim.go([&]() -> State { co_await all(flinch(), feel("bleed")); });
    hit.send(1);
    hit.send(2);
    run(1, 200ms);
    CHECK(notes() == "0: flinch 1, stop, bleed 1; 50: flinch 2, stop, bleed 2");
}

TEST_CASE_METHOD(Held, "a when is judged as the hold ends, and an ended wait misses the rest") {
    int least = 0;
    victim.go([&]() -> State {
        note("hit", co_await hit.when([&](int damage) { return damage >= least; }));
        co_await 10ms;
        co_await feel("late");
    });
    Hold hold = victim.hold();
    for (const int damage : {1, 5, 9})
        hit.send(damage);
    run(1, 100ms);
    least = 5;
    hold = {};
    run(1, 100ms);
    CHECK(notes() == "100: hit 5");
}

TEST_CASE_METHOD(Held, "a hold keeps the values that a property passed through") {
    Property<int> health{scheduler, 5};
    victim.go(then(health.until_equal(0), "died"));
    Hold hold = victim.hold();
    health.set(0);
    health.set(5);
    run(1, 100ms);
    hold = {};
    CHECK(notes() == "100: died");
}

TEST_CASE_METHOD(Held, "a pause misses what comes, and go and stop drop what was kept") {
    fighters.add(victim);
    victim.go(feel("hit"));
    Hold hold = victim.hold();
    const auto send = [&](int damage) {
        hit.send(damage);
        run(1, 10ms);
    };
    send(1);
    std::string expected = "30: hit 1, hit 3";
    const std::string_view what = GENERATE("its own pause", "a group's pause", "go");
    CAPTURE(what);
    if (what == "its own pause") {
        victim.pause();
        send(2);
        victim.resume();
    } else if (what == "a group's pause") {
        world.pause();
        send(2);
        world.resume();
    } else {
        victim.go(feel("new"));
        send(2);
        expected = "";
    }
    send(3);
    hold = {};
    CHECK(notes() == expected);
}

TEST_CASE_METHOD(Held, "what was kept before a push waits for the state that it was for") {
    victim.go(feel("hit"));
    Hold hold = victim.hold();
    hit.send(1);
    run(1, 100ms);
    victim.push(brief(50ms));
    hit.send(2);
    run(1, 100ms);
    hold = {};
    run(1, 100ms);
    CHECK(notes() == "200: enter brief; 250: exit brief, hit 1");
}

TEST_CASE("a machine that keeps more events than the limit is stopped") {
    Held scene{{.events = 2}};
    scene.catch_faults();
    scene.victim.go(scene.hear("bell"));
    const Hold hold = scene.victim.hold();
    for (int tick = 0; tick < 3; ++tick) {
        scene.bell.send();
        scene.run(1, 10ms);
    }
    CHECK(scene.notes() == "20: fault in hear");
    CHECK(scene.faults() == Mentioning{"kept more than 2 events", "pause()", "Limits::events"});
}

TEST_CASE_METHOD(Held, "a hold that is taken again at once frees nobody") {
    bool is_near = false;
    fighters.add(victim);
    victim.go(then(until([&] { return is_near; }), "alarm"));
    Machine spell = spawn([&]() -> State {
        const Hold hold = fighters.hold();
        co_await 1s;
        co_yield stop_time(fighters, 2s);
    });
    is_near = true;
    run(2, 1s);
    spell.go(stop_time(fighters, 3s));
    run(5, 700ms);
    CHECK(notes() == "5000: alarm");
}

TEST_CASE_METHOD(Held, "those whom a release frees go on once the releasing machine waits") {
    victim.go(hear("bell"));
    const Machine holder = spawn([&]() -> State {
        {
            const Hold hold = victim.hold();
            bell.send();
            co_await 1s;
        }
        co_await 0s;
        note("released");
        co_await 1s;
        note("went on");
    });
    run(1, 3s);
    CHECK(notes() == "1000: released, bell; 2000: went on");
}

TEST_CASE_METHOD(Held, "a member that holds its group is stopped by the holds of all others") {
    const auto finisher = [&]() -> State {
        co_await stop_time(fighters, 80ms);
        note("blow");
    };
    fighters.add(victim);
    victim.go(finisher);
    Machine menu = member_of(world);
    std::string expected = "180: blow";
    const std::string_view holder =
        GENERATE("of the group around it", "a fellow member", "a former fellow");
    CAPTURE(holder);
    if (holder == "of the group around it") {
        menu.go(stop_time(world, 100ms));
    } else if (holder == "a fellow member") {
        fighters.add(menu);
        menu.go(stop_time(world, 100ms));
        expected = "80: blow";
    } else {
        fighters.add(menu);
        menu.go(stop_time(fighters, 100ms));
        world.add(menu);
    }
    run(1, 1s);
    CHECK(notes() == expected);
}

TEST_CASE_METHOD(Held, "a hold that outlives the member that took it stops all members") {
    Hold handed_on;
    fighters.add(victim);
    victim.go(then(stop_time(fighters, 80ms), "done"));
    Machine taker = spawn([&]() -> State {
        handed_on = fighters.hold();
        co_await never();
    });
    fighters.add(taker);
    run(1, 50ms);
    taker = {};
    run(1, 100ms);
    handed_on = {};
    run(1, 100ms);
    CHECK(notes() == "180: done");
}

TEST_CASE_METHOD(Held, "stopping a group stops all that are in it, newest first") {
    const auto spawner = [&]() -> State {
        const auto guard = on_exit([&] {
            note("exit spawner");
            spawn(swim()).detach();
        });
        co_await never();
    };
    victim.go(brief(1s));
    Machine oldest = member_of(fighters);
    oldest.go(idle());
    Machine middle = member_of(world);
    middle.go(spawner);
    Machine newest = member_of(fighters);
    newest.go(walk());
    newest.detach();
    notes();
    world.stop();
    CHECK(notes() == "0: exit walk, exit spawner, exit idle");
    CHECK_FALSE(world.paused());
    oldest.go(walk());
    run(1, 1s);
    CHECK(notes() == "0: enter walk; 1000: exit brief");
}

TEST_CASE_METHOD(Held, "a member may stop its group, whose end may destroy the group") {
    std::optional<TimeGroup> level{std::in_place, scheduler};
    Machine keeper = member_of(*level);
    keeper.go([&]() -> State {
        const auto guard = on_exit([&] { level.reset(); });
        co_await never();
    });
    level->add(victim);
    victim.go([&]() -> State {
        co_await 1s;
        level->stop();
        note("stopped");
        co_await 1s;
        note("went on");
    });
    run(1, 3s);
    CHECK(notes() == "1000: stopped");
    CHECK_FALSE((level || victim.running() || keeper.running()));
}

TEST_CASE_METHOD(Held, "a stopwatch goes on in its group's time once its machine has gone") {
    fighters.add(victim);
    victim.set_speed(3);
    const Stopwatch cooldown = victim.stopwatch();
    run(1, 100ms);
    victim.pause();
    victim = {};
    fighters.set_speed(0.5);
    run(1, 100ms);
    CHECK(cooldown.elapsed() == 350ms);
    Hold menu = world.hold();
    run(1, 100ms);
    menu = {};
    CHECK(cooldown.elapsed() == 350ms);
    fighters = TimeGroup{scheduler};
    run(1, 100ms);
    CHECK(cooldown.elapsed() == 450ms);
    CHECK(error_of([&] { return victim.stopwatch(); }) == Mentioning{"empty Machine"});
}
