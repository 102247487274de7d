#pragma once

// What every character's file needs.

#include "common/action.hpp"
#include "common/vec2.hpp"

#include <costate/costate.hpp>

#include <chrono>

namespace demo {

using namespace costate;
using namespace std::chrono_literals;

using Seconds = std::chrono::duration<double>;

/// Where the player is steering, seen from above: of length 1, or zero.
inline Vec2 steering(const Input<Action>& input) {
    return unit({input.axis(Action::left, Action::right), input.axis(Action::down, Action::up)});
}

} // namespace demo
