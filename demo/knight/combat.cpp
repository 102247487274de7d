#include "knight/knight.hpp"

namespace demo::combat {
namespace {

constexpr auto wind_up = 150ms;
constexpr auto follow_through = 250ms;
constexpr auto combo_window = 100ms;
constexpr auto special_window = 400ms;
constexpr auto special_time = 500ms;

Task<> attack_or_defend(Knight& knight) {
    co_await race(on(knight.input.pressed(Action::attack), attack, knight),
                  on(knight.input.until_down(Action::defend), defend, knight));
}

Task<> swing(Knight& knight) {
    co_await wind_up;
    knight.struck.send();
    co_await follow_through;
}

} // namespace

// The special is named first, so it gets the press of `attack` that completes it.
State ready(Knight& knight) {
    co_await race(
        on(knight.input.sequence({Action::down, Action::right, Action::attack}, special_window),
           special, knight),
        attack_or_defend(knight));
}

// Nothing waits for a press during the swing, so only the last 0.1 s can combo or cancel.
State attack(Knight& knight) {
    co_await swing(knight);
    co_await race(combo_window, attack_or_defend(knight));
    co_yield ready(knight);
}

State defend(Knight& knight) {
    co_await knight.input.until_up(Action::defend);
    co_yield ready(knight);
}

State special(Knight& knight) {
    co_await all(swing(knight), special_time);
    co_yield ready(knight);
}

} // namespace demo::combat
