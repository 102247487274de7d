#pragma once

#include "keep/fighter.hpp"

namespace demo::keep {

struct Impact {
    Vec2 position;
    bool heavy = false;
};

/// Holds all the fighters still for a moment after each blow.
struct HitStop {
    static constexpr Duration light_time = 50ms;
    static constexpr Duration heavy_time = 100ms;

    explicit HitStop(Keep& world);

    void fields(auto& f) {
        f("impacts", impacts);
        f("latest", latest);
        f("since_latest", since_latest);
        f("machine", machine);
    }

    Keep& keep;
    Mailbox<Impact> impacts; ///< Blows that land together have their stops with no gap between.
    Impact latest;
    Stopwatch since_latest;
    Machine machine;
};

State idle(HitStop& stop);
State holding(HitStop& stop, Impact impact);

} // namespace demo::keep
