// Each play is saved and loaded at every tick, and must go on as it would have.

#include "world.hpp"

#include <cmath>
#include <limits>
#include <vector>

namespace saving {
namespace {

State idle(World& /*world*/) {
    co_await never();
}

State wick(World& world, int laps) {
    co_await 250ms;
    world.note("fuse {}", laps);
    co_await frames(2);
    if (laps > 0)
        co_yield wick(world, laps - 1);
}

Task<int> count_down(int from) {
    co_await (from * 100ms);
    co_return from;
}

State results(World& world) {
    const int damage = co_await world.hit;
    const auto [counted, letter, bell] = co_await all(count_down(2), world.letters, world.bell);
    const auto late = co_await within(150ms, world.hit);
    const auto winner = co_await race(1s, world.health.until([](int left) { return left < 5; }));
    const float dt = co_await next_update();
    std::vector<Task<int>> tasks;
    for (const int from : {3, 1})
        tasks.push_back(count_down(from));
    const std::vector<int> counts = co_await all(std::move(tasks));
    co_await 100ms;
    world.note("{} {} {} {} {} {} {} {}", damage, counted, letter, late.has_value(),
               std::get<1>(winner), dt, counts[0], counts[1]);
}

State pacing(World& world) {
    const Saved<int> from = world.number;
    Saved<float> done = 0;
    co_await over(400ms, [&](float progress) {
        *done = progress;
        world.number = *from + static_cast<int>(std::lround(progress * 8));
    });
    co_await 200ms;
    world.note("from {} to {} at {}", *from, world.number, *done);
}

State rolling(World& world) {
    Saved<int> total = 0;
    for (;;) {
        checkpoint();
        const Saved roll = [&] { return ++world.number; };
        co_await (*roll * 100ms);
        *total += *roll;
        if (!replaying())
            ++world.sounds;
        world.note("{}", *total);
        co_await next_frame();
    }
}

State asking(World& world) {
    co_await 200ms;
    if (!replaying())
        static_cast<void>(world.input.down(Key::attack));
    const bool jumped = world.input.take(Key::jump, 1s);
    const bool down = world.input.down(Key::jump);
    const int health = world.health.get();
    const auto letter = world.letters.try_take();
    const Permit permit = world.tokens.try_acquire();
    const bool was_idle = world.b.is_in("idle");
    const Duration then = world.clock.now();
    world.health.set(health - 1);
    world.hit.send(7);
    world.b.go(wick, world, 0);
    co_await 500ms;
    world.note("{} {} {} {} {} {} {}", jumped, down, health, letter.value_or("none"),
               static_cast<bool>(permit), was_idle, then / 1ms);
}

State attacking(World& world, std::string name, [[maybe_unused]] Permit turn) {
    world.note("{}", name);
    co_await 200ms;
}

State queueing(World& world, std::string name, Duration delay) {
    co_await delay;
    co_await on(world.tokens.acquire(), attacking, world, std::move(name));
}

State counting(World& world, int& count, Signal<int>& done) {
    co_await 200ms;
    if (++count < 2)
        co_yield counting(world, count, done);
    done.send(count);
}

State helper(World& world, Mailbox<int>& orders) {
    const int order = co_await orders;
    co_await 100ms;
    world.note("order {}", order);
}

State with_locals(World& world) {
    Saved<int> count = 0;
    Signal<int> done{world.clock};
    Mailbox<int> orders{world.clock};
    const Machine minion = world.clock.spawn("minion", helper, world, orders);
    world.clock.spawn("loose", wick, world, 1).detach();
    const auto [child, sent] = co_await all(counting(world, *count, done), done);
    orders.send(sent);
    orders.send(9);
    co_await minion.finished();
    world.note("{} left", orders.size());
}

State guarded(World& world) {
    const auto box = while_active([&] { world.number = 1; }, [&] { world.number = 0; });
    const auto undo = on_cancel([&] { world.note("cancelled"); });
    co_await 500ms;
    world.note("swung");
    co_yield wick(world, 0);
}

State staggering(World& world, State moves) {
    Resumable body{std::move(moves)};
    for (;;) {
        checkpoint();
        if ((co_await race(world.bell, body)).index() == 1)
            break;
        co_await 200ms;
    }
    world.note("done");
}

State hit_stop(World& world) {
    co_await 150ms;
    world.cooldown = co_await stopwatch();
    const Hold hold = world.enemies.hold();
    co_await 200ms;
}

State pausing_itself(World& world) {
    co_await 100ms;
    world.a.pause();
    co_yield wick(world, 0);
}

State ending_paused(World& world) {
    co_await 100ms;
    world.b.pause();
}

State combos(World& world) {
    for (;;) {
        checkpoint();
        const auto key = co_await race(world.input.sequence({Key::down, Key::attack}, 500ms),
                                       world.input.released(Key::jump));
        world.note("{}", key.index());
    }
}

struct Spot {
    double x = 0;
    std::string name;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Spot, x, name)

State hauling(World& world, const Spot& kept, std::optional<Spot> maybe, std::string_view words,
              Key key, World* pointer, float odd, std::uint64_t large) {
    co_await 300ms;
    world.note("{} {} {} {} {} {} {} {}", kept.x, kept.name.size(), maybe->x, words,
               static_cast<int>(key), pointer == &world, odd, large);
}

template <int Length>
State burn(World& world) {
    co_await (Length * 100ms);
    world.note("burnt {}", Length);
}

namespace air {
State idle(World& world) {
    co_await 200ms;
    world.note("air");
}
} // namespace air

struct MemberWorld : World {
    State sing(int verses) {
        co_await 200ms;
        note("{} verses", verses);
    }

    Names names() override {
        Names all = World::names();
        all.add("world", *this);
        return all;
    }
};

TEST_CASE("timers and frame counts go on with what they had left, and arguments are kept") {
    const auto setup = [](World& w) {
        w.saver.states<wick>();
        w.a.go(wick, w, 1);
        w.c = w.clock.spawn(wick(w, 0));
    };
    CHECK(log_through_saves(setup, 10) == "250: fuse 1; 250: fuse 0; 650: fuse 0");
}

TEST_CASE("each wait that has ended gives the result that it gave") {
    const auto setup = [](World& w) {
        w.saver.states<results>();
        w.a.go(results(w));
        w.script = {{1, [&] { w.hit.send(3); }},
                    {2, [&] { w.letters.send("hello"); }},
                    {4, [&] { w.bell.send(); }},
                    {7, [&] { w.health.set(4), w.health.set(9); }}};
    };
    CHECK(log_through_saves(setup, 12) == "1000: 3 2 hello false 4 0.1 3 1");
}

TEST_CASE("a Saved local has the value that it had at each point") {
    const auto setup = [](World& w) {
        w.saver.states<pacing>();
        w.number = 2;
        w.a.go(pacing, w);
    };
    CHECK(log_through_saves(setup, 8) == "600: from 2 to 10 at 1");
}

TEST_CASE("a checkpoint forgets earlier laps, and a replay skips the callable of a Saved") {
    const auto setup = [](World& w) {
        w.saver.states<rolling>();
        w.a.go(rolling, w);
    };
    CHECK(log_through_saves(setup, 12) == "100: 1; 300: 3; 600: 6; 1000: 10");
}

TEST_CASE("in a replay each query answers as it did, and no call changes anything") {
    const auto setup = [](World& w) {
        w.saver.states<asking, idle, wick>();
        w.a.go(asking, w);
        w.b.go(idle, w);
        w.letters.send("first");
        w.letters.send("second");
        w.script = {{1, [&] { w.input.press(Key::jump); }},
                    {4, [&] { w.input.release(Key::jump); }},
                    {9, [&] {
                         w.note("{} {} {}", w.health.get(), w.letters.size(), w.tokens.available());
                     }}};
    };
    CHECK(log_through_saves(setup, 9) ==
          "450: fuse 0; 700: true true 10 first true true 200; 800: 9 1 1");
}

TEST_CASE("waiters keep their order, and permits their holders") {
    const auto setup = [](World& w) {
        w.saver.states<queueing, attacking>();
        w.permit = w.tokens.try_acquire();
        w.a.go(queueing(w, "late", 250ms));
        w.b.go(queueing(w, "early", 50ms));
        w.c = w.clock.spawn(queueing(w, "middle", 150ms));
        w.script = {{5, [&] { w.permit = {}; }}};
    };
    CHECK(log_through_saves(setup, 11) == "400: early; 600: middle; 800: late");
}

TEST_CASE("a state's own objects and machines need no names") {
    const auto setup = [](World& w) {
        w.saver.states<with_locals, helper, counting, wick>();
        w.a.go(with_locals, w);
    };
    CHECK(log_through_saves(setup, 9) == "250: fuse 1; 500: order 2; 500: 1 left; 650: fuse 0");
}

TEST_CASE("pushed states, resumables and their guards are saved frozen") {
    const auto setup = [](World& w) {
        w.saver.states<staggering, guarded, wick>();
        w.a.go(staggering(w, guarded(w)));
        w.script = {{2, [&] { w.bell.send(); }}, {5, [&] { w.a.push(wick, w, 0); }}};
    };
    CHECK(log_through_saves(setup, 18) == "650: fuse 0; 1100: swung; 1350: fuse 0; 1500: done");
}

TEST_CASE("speeds, pauses, holds and stopwatches are saved") {
    const auto setup = [](World& w) {
        w.saver.states<hit_stop, wick>();
        w.enemies.add(w.a);
        w.enemies.add(w.b);
        w.a.go(hit_stop, w);
        w.b.go(wick, w, 0);
        w.b.set_speed(0.5);
        w.script = {{5, [&] { w.hold = w.b.hold(); }},
                    {6, [&] { w.enemies.set_speed(2), w.a.pause(); }},
                    {7, [&] { w.hold = {}; }},
                    {10, [&] { w.note("{}", w.cooldown.elapsed() / 1ms); }}};
    };
    CHECK(log_through_saves(setup, 10) == "750: fuse 0; 900: 350");
}

TEST_CASE("a state that pauses itself is saved between its co_yield or end and what follows") {
    const auto setup = [](World& w) {
        w.saver.states<pausing_itself, ending_paused, wick>();
        w.a.go(pausing_itself, w);
        w.b.go(ending_paused, w);
        w.c = w.clock.spawn(wick, w, 0);
        w.script = {
            {2, [&] { w.c.pause(), w.c.go(wick, w, 1); }},
            {4, [&] { w.a.resume(), w.c.resume(); }},
            {5, [&] { w.note("{}", w.b.running()), w.b.resume(), w.note("{}", w.b.running()); }}};
    };
    CHECK(log_through_saves(setup, 7) == "400: true; 400: false; 550: fuse 0; 550: fuse 1");
}

TEST_CASE("an input keeps its half-entered sequence, its suspension and its queued events") {
    const auto setup = [](World& w) {
        w.saver.states<combos>();
        w.a.go(combos, w);
        w.input.press(Key::jump);
        w.input.press(Key::down);
        w.script = {{2, [&] { w.input.release(Key::down), w.input.suspend(); }},
                    {3, [&] { w.input.release(Key::jump); }},
                    {9, [&] { w.input.resume(); }},
                    {10, [&] { w.input.press(Key::attack); }}};
    };
    CHECK(log_through_saves(setup, 11) == "800: 1; 900: 0");
}

TEST_CASE("arguments of every kind come back, with infinities, NaN and bytes that are no text") {
    const auto setup = [](World& w) {
        using Range = std::numeric_limits<double>;
        w.saver.states<hauling>();
        w.saver.types<Spot>();
        w.a.go(hauling, w, Spot{Range::infinity(), "\xff\xfe"}, Spot{-0.5, ""}, "words", Key::down,
               &w, std::numeric_limits<float>::quiet_NaN(), ~std::uint64_t{0});
    };
    CHECK(log_through_saves(setup, 4) == "300: inf 2 -0.5 words 2 true nan 18446744073709551615");
}

TEST_CASE("states are told apart by namespace, template argument and class") {
    const auto make = [] {
        auto w = std::make_unique<MemberWorld>();
        w->saver.states<idle, air::idle, &MemberWorld::sing>();
        w->saver.state<burn<1>>("short burn");
        w->saver.state<burn<3>>("long burn");
        w->a.go(air::idle(*w));
        w->b.go(burn<3>(*w));
        w->c = w->clock.spawn(w->sing(2));
        return w;
    };
    CHECK_FALSE(testkit::save_test(make, 4));
    const Json machines = make()->save()["machines"]["machines"];
    CHECK(machines[0]["frame"]["state"] == "saving::air::idle");
    CHECK(machines[1]["frame"]["state"] == "long burn");
    CHECK(machines[2]["frame"]["state"] == "saving::MemberWorld::sing");
}

} // namespace
} // namespace saving
