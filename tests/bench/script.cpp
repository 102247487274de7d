#include "script.hpp"

#include <fmt/format.h>

#include <random>
#include <stdexcept>

namespace bench {

using enum demo::Action;

Script::Script(std::initializer_list<Stroke> strokes) {
    std::mt19937 random;
    while (phases_.size() < phase_count)
        phases_.push_back(static_cast<std::uint16_t>(random() % length));
    for (const Stroke& stroke : strokes) {
        add(stroke.press_tick, {stroke.action, true});
        add(stroke.release_tick, {stroke.action, false});
    }
}

void Script::add(std::size_t tick, KeyEvent event) {
    if (events_.at(tick))
        throw std::logic_error(fmt::format("a script has two events in tick {}", tick));
    events_[tick] = event;
}

Script knight_script() {
    return {// Walks, runs and jumps, with a combo on the way.
            {right, 5, 110},
            {sprint, 25, 60},
            {attack, 30, 34},
            {attack, 56, 59},
            {up, 70, 74},
            {attack, 95, 99},
            // Cancels the swing into a guard, and backs away.
            {defend, 115, 160},
            {left, 130, 215},
            {up, 170, 173},
            {attack, 180, 184},
            {attack, 190, 193},
            {sprint, 200, 230},
            // Crouches and creeps.
            {down, 240, 320},
            {up, 245, 248},
            {right, 265, 290},
            {attack, 275, 279},
            {left, 300, 340},
            // The special, and then one that is too slow.
            {down, 350, 354},
            {right, 356, 362},
            {attack, 364, 368},
            {defend, 380, 410},
            {down, 420, 424},
            {right, 436, 442},
            {attack, 450, 454},
            {left, 460, 485}};
}

Script heroine_script() {
    return {// Runs off a ledge, jumps, and shoots in the air.
            {right, 5, 200},
            {jump, 44, 48},
            {fire, 60, 63},
            {jump, 80, 83},
            {jump, 100, 104},
            {down, 125, 128},
            {jump, 150, 153},
            {jump, 190, 193},
            // Sneaks, and shoots from there.
            {down, 245, 249},
            {left, 215, 460},
            {fire, 255, 258},
            {fire, 265, 268},
            {down, 290, 293},
            // Jumps back, with a dive.
            {jump, 300, 304},
            {jump, 345, 348},
            {down, 370, 373},
            {fire, 390, 394},
            {jump, 411, 415},
            {down, 470, 473},
            {down, 480, 484},
            {jump, 490, 493},
            {down, 500, 503}};
}

} // namespace bench
