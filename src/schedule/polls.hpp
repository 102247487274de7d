#pragma once

// How a leaf that a step calls in every tick enrols itself with that step.

#include "schedule/scheduler_data.hpp"

namespace costate::detail {

/// A machine moves once a tick, even if another has given it a new state ahead of its turn.
inline bool must_sit_out(const SchedulerData& scheduler, const MachineData& machine,
                         Lane lane) noexcept {
    return lane == update_lane && scheduler.step == Step::update && scheduler.sweep.turn != 0 &&
           machine.id > scheduler.sweep.turn;
}

Poll& enrol_in_new_cell(SchedulerData& scheduler, MachineData& machine, Lane lane, Wait& leaf);

/// Returns the leaf's poll, for the caller to fill in.
COSTATE_INLINE Poll& enrol_poll(SchedulerData& scheduler, MachineData& machine, Lane lane,
                                Wait& leaf) {
    PageSweep& sweep = scheduler.sweep;
    if (sweep.vacated != lane) {
        PollTable* table = machine.page->tables[lane];
        Poll* poll = table && table->listed && !must_sit_out(scheduler, machine, lane)
                         ? table->append(machine.slot, leaf)
                         : nullptr;
        if (!poll) [[unlikely]]
            return enrol_in_new_cell(scheduler, machine, lane, leaf);
        leaf.enrolled |= with_lane(lane);
        return *poll;
    }
    sweep.group->occupied |= bit(sweep.current);
    sweep.group->leaves[sweep.current] = &leaf;
    leaf.enrolled |= with_lane(lane);
    return sweep.group->polls[sweep.current];
}

/// The table of the one lane that a leaf has enrolled itself with.
inline PollTable& table_of(const MachineData& machine, const Wait& leaf) noexcept {
    return *machine.page->tables[lowest_bit(leaf.enrolled)];
}

/// The poll of a waiting leaf, in whose closure the callable may have changed itself.
inline Poll& enrolled_poll(const MachineData& machine, const Wait& leaf) noexcept {
    const PollTable& table = table_of(machine, leaf);
    return table.poll(table.find(machine.slot, leaf));
}

/// Has a leaf's poll called again, if it was dormant.
inline void rouse(const MachineData& machine, const Wait& leaf) noexcept {
    const PollTable& table = table_of(machine, leaf);
    const std::size_t cell = table.find(machine.slot, leaf);
    table.group(cell).dormant &= ~bit(cell);
}

/// Says that a poll which `enrol_poll` has just given will be false until it is roused.
inline void make_dormant(const MachineData& machine, Lane lane, const Poll& poll) noexcept {
    const PollTable& table = *machine.page->tables[lane];
    PollGroup* group = &table.group(table.row(machine.slot).begin);
    while (&poll > &group->polls.back())
        ++group;
    group->dormant |= bit(static_cast<std::size_t>(&poll - group->polls.data()));
}

COSTATE_INLINE bool has_polls(const MachineData& machine, Lane lane) noexcept {
    const PollTable* table = machine.page->tables[lane];
    if (!table)
        return false;
    const PollTable::Row row = table->row(machine.slot);
    return table->next_to_call(row) < row.end;
}

/// Calls one poll on its own, and returns whether that ends its wait.
inline bool call_alone(Poll& poll, float argument, std::uint64_t due_tick = 0) {
    Sweep sweep{.arguments = &argument, .due_tick = due_tick};
    return poll.call(&poll, 0, 0, sweep);
}

template <class T, bool (*Ends)(T, std::size_t index, const Sweep&)>
bool call_with_closure(void* closure, std::size_t index, const Sweep& sweep) {
    return Ends(*std::launder(static_cast<T*>(closure)), index, sweep);
}

/// Makes `poll` one of the library's own, whose closure is a `T`.
template <class T, bool (*Ends)(T, std::size_t index, const Sweep&)>
void set_poll(Poll& poll, T value) noexcept {
    // NOLINTNEXTLINE(bugprone-sizeof-expression): a closure may be a pointer.
    static_assert(sizeof(T) <= sizeof(Poll::closure) && std::is_trivially_copyable_v<T>);
    poll.call = &call_polls<&call_with_closure<T, Ends>>;
    ::new (static_cast<void*>(poll.closure)) T{value};
}

} // namespace costate::detail
