#include <costate/stopwatch.hpp>

#include "schedule/recorder.hpp"

#include <algorithm>

namespace costate {

using namespace detail;

StopwatchPlace* detail::place_stopwatch(const MachineData* machine, const void* address) noexcept {
    StopwatchPlace* place = nullptr;
    if (machine &&
        attempt([&] { place = &make_in<StopwatchPlace>(scheduler_of(machine)); }, [] {})) {
        place->address = address;
        push_front(scheduler_of(machine).stopwatches, *place);
    }
    return place;
}

void detail::drop(StopwatchPlace& place) noexcept {
    leave_list(place);
    Arena::deallocate(&place);
}

Duration Stopwatch::elapsed() const noexcept {
    const MachineData* machine = machine_.get();
    return answer(Query::elapsed, {machine}, [&] {
        if (!machine)
            return Duration::max();
        return std::max(reading(scheduler_of(machine), *machine) - start_, Duration::zero());
    });
}

} // namespace costate
