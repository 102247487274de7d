// The labels that waits and conditions give.

#include "game.hpp"

#include <stdexcept>

namespace conditions {

enum class Mood { calm, cross, wild };

struct Wolf {
    Signal<> howl;
    Signal<int> noise;
    Property<int> hunger;
    Mood mood = Mood::calm;
    int meals = 0;
    float distance = 0;
    bool sees = false;
};

State first(Wolf& /*wolf*/) {
    co_await never();
}

State second(Wolf& /*wolf*/) {
    co_await never();
}

State third(Wolf& /*wolf*/) {
    co_await never();
}

State chain(Wolf& wolf) {
    co_await 1s;
    if (wolf.meals > 2)
        co_yield first(wolf);
    else if (wolf.distance < 1 || wolf.sees)
        co_yield second(wolf);
    co_yield third(wolf);
}

State cases(Wolf& wolf) {
    switch (wolf.mood) {
    case Mood::calm:
    case Mood::cross:
        co_yield first(wolf);
        break;
    default:
        co_await next_frame();
        co_yield second(wolf);
    }
}

State winner(Wolf& wolf) {
    const auto result = co_await race(wolf.howl, 2s, frames(3), each_frame([](float) {}));
    if (result.index() == 0)
        co_yield first(wolf);
    switch (result.index()) {
    case 1:
        co_yield second(wolf);
        break;
    default:
        co_return;
    }
}

State in_time(Wolf& wolf) {
    if (!co_await within(2s, wolf.noise.when([](int loudness) { return loudness > 3; })))
        co_yield first(wolf);
    co_yield second(wolf);
}

State answer(Wolf& wolf) {
    if (co_await wolf.noise == 1)
        co_yield first(wolf);
}

State loop(Wolf& wolf) {
    while (wolf.meals < 3) {
        co_await wolf.hunger.until([](int hunger) { return hunger > 5; });
        if (wolf.sees)
            break;
    }
    co_yield first(wolf);
}

State both(Wolf& wolf) {
    co_await all(over(1s, [](float) {}), race(wolf.howl, until([&] {
                                                  return wolf.sees && // a comment
                                                         wolf.distance < 2;
                                              })));
    co_yield wolf.sees ? first(wolf) : second(wolf);
}

State labelled(Wolf& wolf) {
    co_await race(over("pounce", 1s, [](float) {}),
                  until("a \"quote\"; <b>x</b> & *y*: #1 \\ direction LR", [] { return false; }));
    co_yield first(wolf);
}

State careful(Wolf& wolf) {
    try {
        co_await 1s;
        throw std::runtime_error{"the chase is off"};
    } catch (const std::exception&) {
        wolf.sees = false;
    }
    co_yield first(wolf);
}

State endless(Wolf& wolf) {
    for (;;)
        co_await wolf.howl;
}

// It cannot finish, since its child cannot.
State stuck(Wolf& wolf) {
    co_await endless(wolf);
}

State patient(Wolf& wolf) {
    co_await answer(wolf);
    co_yield first(wolf);
}

} // namespace conditions
