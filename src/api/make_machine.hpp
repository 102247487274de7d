#pragma once

#include "schedule/change.hpp"
#include "schedule/clocks.hpp"
#include "schedule/recorder.hpp"

#include <costate/machine.hpp>

#include <string_view>

namespace costate::detail {

/// A machine with no state yet, in the group of the machine that is making it. Either succeeds or
/// changes nothing.
COSTATE_INLINE MachinePin make_machine(Change change, std::string_view name) {
    SchedulerData& scheduler = change.scheduler();
    MachinePin machine{share(&make_in<MachineData>(scheduler))};
    if (!name.empty())
        give_name(*machine, name);
    // An exit action that spawns while the scheduler is being destroyed gets a stopped machine.
    machine->requested.destroy = scheduler.closed;
    if (scheduler.closed)
        return machine;

    scheduler.slots.make_room(scheduler);
    const MachineData* maker = scheduler.acting_machine();
    TimeGroupData* group = maker ? maker->group() : nullptr;
    if (group) {
        scheduler.slots.newest_page()->need_speeds(scheduler);
        machine->need_extras();
    }
    scheduler.slots.add(*share(machine.get()));
    scheduler.count_spawn();
    machine->id = ++scheduler.last_id;
    if (group) {
        set_group(*machine, group);
        update_clock(*machine);
    }
    return machine;
}

/// Gives an empty `handle` what making a machine gives during a load: the one that it made the
/// first time, if a local still held that at the save.
inline void recall_machine(Machine& handle) noexcept {
    RecordedBody* body = recorded_body();
    MachineData* shared = body ? body->recall_machine(&handle) : nullptr;
    if (shared)
        ::new (&handle) Machine{Access::make<Machine>(shared)};
    note_made(ValueKind::machine, shared, &handle);
}

} // namespace costate::detail
