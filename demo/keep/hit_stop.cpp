#include "keep/hit_stop.hpp"

#include "keep/keep.hpp"

namespace demo::keep {

HitStop::HitStop(Keep& world)
    : keep(world), impacts(world.scheduler, "impacts"), machine(world.scheduler, "hit_stop") {}

State idle(HitStop& stop) {
    co_await on(stop.impacts, holding, stop);
}

State holding(HitStop& stop, Impact impact) {
    const auto hold = stop.keep.fighters.hold();
    stop.latest = impact;
    stop.since_latest = co_await stopwatch();
    const Duration time = impact.heavy ? HitStop::heavy_time : HitStop::light_time;
    co_await time;
    co_yield idle(stop);
}

} // namespace demo::keep
