// Updates that end their waits, and that choose the next state. The hero lives in a roster.

#include "game.hpp"

namespace updates {

using Next = std::optional<State>;

struct Hero {
    explicit Hero(Scheduler& scheduler) : machine(scheduler) {}

    bool step(float dt) { return (x += dt) > 1; }

    float x = 0;
    bool hurt = false;
    Machine machine;
};

void drift(Hero& hero, float dt) {
    hero.x -= dt;
}

State down(Hero& /*hero*/) {
    co_await never();
}

// None of these can end, so the edge is never taken.
State drifting(Hero& hero) {
    const std::function<void(float)> stored = [&](float dt) { drift(hero, dt); };
    co_await race(each_frame([&](auto dt) { drift(hero, dt); }), each_frame(stored),
                  each_frame(std::bind_front(drift, std::ref(hero))));
    co_yield down(hero);
}

State walking(Hero& hero) {
    co_await race(each_frame([&](float dt) { return hero.step(dt); }),
                  each_frame([&](float dt) { drift(hero, dt / 2); }));
    co_yield drifting(hero);
}

State counting(Hero& hero) {
    const int steps = co_await each_frame("count", [](float) { return std::optional{3}; });
    if (steps > 2)
        co_yield walking(hero);
}

State relaying(Hero& /*hero*/, State next) {
    co_yield std::move(next);
}

State passing_on(Hero& hero) {
    const auto update = [&](float) -> Next { return counting(hero); };
    co_await on(each_frame(update), relaying, hero);
}

// Each caller gets the edge to its own argument alone.
Task<> fly(Hero& hero, State (*landing)(Hero&)) {
    co_yield co_await each_frame("fly", [&](float) -> Next { return landing(hero); });
}

State gliding(Hero& hero) {
    co_await fly(hero, passing_on);
}

State falling(Hero& hero) {
    co_await fly(hero, gliding);
}

State hurrying(Hero& hero) {
    const auto update = [&](float) -> Next { return falling(hero); };
    if (auto next = co_await within(2s, each_frame("hurry", update)))
        co_yield std::move(*next);
    co_yield down(hero);
}

Task<> rest() {
    co_await 5s;
}

State racing(Hero& hero) {
    const auto update = [&](float) -> Next { return hurrying(hero); };
    auto won = co_await race(rest(), each_frame("race", update), 9s,
                             on(until("hurt", [&] { return hero.hurt; }), down, hero));
    if (won.index() == 1)
        co_yield std::get<1>(std::move(won));
}

Next decide(Hero& hero, float /*dt*/) {
    if (hero.hurt)
        return std::nullopt;
    return racing(hero);
}

State delegating(Hero& hero) {
    co_yield co_await each_frame([&](float dt) { return decide(hero, dt); });
}

State keeping(Hero& hero) {
    auto wait = each_frame("keep", [&](float) -> Next { return delegating(hero); });
    State next = co_await std::move(wait);
    co_yield std::move(next);
}

State standing(Hero& hero) {
    co_yield co_await each_frame([&](float dt) -> Next {
        if (hero.hurt)
            return down(hero);
        if (hero.step(dt))
            return keeping(hero);
        return {};
    });
}

State dark() {
    co_await never();
}

Next blink(float dt) {
    return dt > 0 ? dark() : State{};
}

State lamp() {
    co_yield co_await each_frame(blink);
}

} // namespace updates

void play_updates(Scheduler& scheduler) {
    using namespace updates;
    Roster<Hero> heroes{scheduler};
    Hero& first = heroes.add();
    first.machine.go(standing, first);
    const Id second = heroes.id_of(heroes.add());
    heroes.at(second).machine.go(racing, heroes.at(second));
    const Machine light = scheduler.spawn(lamp);
    for (int tick = 0; tick < 20; ++tick)
        scheduler.tick(500ms);
    for (Hero& hero : heroes)
        hero.machine.go(down, hero);
}
