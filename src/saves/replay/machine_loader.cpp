#include "saves/replay/machine_loader.hpp"

#include "machine/resumables.hpp"
#include "machine/tree.hpp"
#include "saves/objects.hpp"
#include "saves/replay/rejoin.hpp"
#include "schedule/clocks.hpp"

namespace costate::detail {
namespace {

void add_to_slots(SchedulerData& scheduler, MachineData& machine, std::uint64_t id) {
    scheduler.slots.make_room(scheduler);
    if (machine.extras)
        scheduler.slots.newest_page()->need_speeds(scheduler);
    if (machine.page)
        scheduler.slots.remove(machine);
    else
        share(&machine);
    scheduler.slots.add(machine);
    machine.id = id;
    if (machine.extras)
        (*machine.page->speeds)[machine.slot] = machine.speed();
}

/// What a hold stops depends on the group of its taker, so all machines join before any clock
/// is set.
void join_groups(const LoadBindings& bindings) {
    for (std::size_t place = 0; place < bindings.document.machines.size(); ++place) {
        MachineData& machine = *bindings.machines[place].data;
        const auto number = bindings.document.machines[place].group;
        void* group = number ? bindings.find_object(*number, ValueKind::time_group) : nullptr;
        if (group)
            need_own_clock(machine);
        if (machine.extras)
            set_group(machine, static_cast<TimeGroupData*>(group));
    }
    for (const EndedMachine* each = bindings.scheduler.ended_machines; each;
         each = each->links.next) {
        update_clock(*each->machine);
        Extras& extras = *each->machine->extras;
        extras.clock =
            Clock{extras.clock.since(), extras.clock.reading_then(), combined_speed(extras),
                  extras.membership.standstill != Standstill::none};
    }
}

void restore_clock(const LoadBindings& bindings, std::size_t place, bool is_halted) {
    const SavedMachine& saved = bindings.document.machines[place];
    MachineData& machine = *bindings.machines[place].data;
    machine.requested.pause = saved.wants_pause;
    if (!machine.extras && !saved.clock && !saved.group && saved.speed == 1 && !is_halted &&
        !saved.wants_pause)
        return;
    Extras& extras = need_own_clock(machine);
    extras.own_speed = saved.speed;
    extras.clock = {};
    update_clock(machine);
    const Clock clock =
        saved.clock.value_or(Clock{bindings.document.now, bindings.document.now, 1, false});
    extras.clock =
        Clock{clock.since(), clock.reading_then(), extras.clock.speed(), saved.is_halted};
    (*machine.page->speeds)[machine.slot] = extras.clock.speed();
    if (is_halted && !saved.is_halted)
        extras.clock.set_stopped(bindings.document.now, true);
    machine.is.paused = is_halted;
    machine.requested.retime = false;
}

void order_resumables(const LoadBindings& bindings, std::size_t place) noexcept {
    for (const std::size_t number : bindings.document.machines[place].resumables) {
        ResumableChild* child = bindings.find_resumable(number);
        if (child && child->machine == bindings.machines[place].data)
            make_newest(*child);
    }
}

} // namespace

void restore_machines(LoadBindings& bindings, std::span<const MachinePin> others) {
    SchedulerData& scheduler = bindings.scheduler;
    const Document& document = bindings.document;
    // Their ids are of the old game.
    while (scheduler.ended_machines)
        leave_any_list(*scheduler.ended_machines);
    const Duration old_now = scheduler.now();
    scheduler.alarms.reset();
    scheduler.instant = scheduler.tick_end = document.now;
    scheduler.carry = document.carry;
    scheduler.ticks = document.ticks;
    scheduler.last_id = document.last_id;
    scheduler.rewound_counter = 0; // all that observers have seen is undone

    for (std::size_t place = 0; place < document.machines.size(); ++place) {
        const SavedMachine& saved = document.machines[place];
        auto& machine = make_in<MachineData>(scheduler);
        bindings.machines[place].data = share(&machine);
        if (saved.name)
            give_name(machine, *saved.name);
        add_to_slots(scheduler, machine, saved.id);
        machine.detached = saved.is_detached;
        machine.made_in_body = saved.is_local;
        if (saved.named)
            bindings.assign_named(*saved.named, Access::make<Machine>(share(&machine)));
    }
    for (const SavedObject& object : document.objects) {
        if (object.kind == ValueKind::machine && !object.machine && object.ended_id != 0)
            bindings.assign_named(
                *object.named,
                Access::make<Machine>(bindings.make_ended_machine(object).release()));
    }
    for (const MachinePin& machine : others) {
        add_to_slots(scheduler, *machine, ++scheduler.last_id);
        if (Extras* extras = machine->extras) {
            extras->clock = Clock{document.now, extras->clock.read(old_now), extras->clock.speed(),
                                  machine->is.paused};
        }
    }
}

void rejoin_machines(LoadBindings& bindings, std::span<const MachinePin> others,
                     const std::unordered_set<const MachineData*>& with_new_waits) {
    SchedulerData& scheduler = bindings.scheduler;
    const Document& document = bindings.document;
    join_groups(bindings);
    for (std::size_t place = 0; place < document.machines.size(); ++place) {
        MachineData& machine = *bindings.machines[place].data;
        order_resumables(bindings, place);
        for_each_root(machine, settle_leaves);
        // A runner takes up a halted machine that has no reason to be.
        const bool is_halted = document.machines[place].is_halted ||
                               with_new_waits.contains(&machine) ||
                               (machine.root && !can_rejoin(scheduler, *machine.root));
        restore_clock(bindings, place, is_halted);
        if (!is_halted)
            rejoin(scheduler, machine);
    }
    for (const MachinePin& machine : others) {
        if (machine->group())
            update_clock(*machine);
    }
}

void pass_on_holds(const LoadBindings& bindings, std::span<const MachinePin> old) {
    for (const MachinePin& machine : old) {
        const auto place = bindings.document.find_machine(machine->id);
        if (machine->page || !machine->extras || machine->extras->holds == 0 || !place)
            continue;
        // A load that has failed may not have made it, or have ended it again.
        MachineData* heir = bindings.machines[*place].data;
        if (!heir || !heir->page)
            continue;
        need_own_clock(*heir).holds += machine->extras->holds;
        machine->extras->heir = share(heir);
    }
}

} // namespace costate::detail
