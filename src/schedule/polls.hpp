#pragma once

// How a leaf that a step calls in every tick enrols itself with that step.

#include "schedule/scheduler_data.hpp"

namespace costate::detail {

inline void enrol_poll(SchedulerData& scheduler, MachineData& machine, Lane lane, Wait& leaf,
                       const Poll& poll) {
    PollTable*& table = machine.page->tables[lane];
    if (!table) [[unlikely]]
        table = &make_in<PollTable>(scheduler);
    const std::size_t cell = table->insert(machine.slot, leaf, poll);
    if (!table->listed) [[unlikely]] {
        table->listed = true;
        scheduler.slots.join(lane, *machine.page);
    }
    // A machine moves once a tick, even if another has given it a new state ahead of its turn.
    if (lane == update_lane && machine.id > scheduler.sweep.turn && scheduler.sweep.turn != 0 &&
        scheduler.step == Step::update) [[unlikely]]
        table->group(cell).sitting_out |= bit(cell);
}

/// Returns the poll, in whose closure the callable may have changed itself.
inline const Poll& withdraw_poll(MachineData& machine, Lane lane, const Wait& leaf) noexcept {
    PollTable& table = *machine.page->tables[lane];
    const std::size_t cell = table.find(machine.slot, leaf);
    table.erase(cell);
    return table.poll(cell);
}

inline bool has_polls(const MachineData& machine, Lane lane) noexcept {
    const PollTable* table = machine.page->tables[lane];
    return table && table->next_occupied(table->row(machine.slot)) < table->row(machine.slot).end;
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

/// A poll of the library's own, whose closure is a `T`.
template <class T, bool (*Ends)(T, std::size_t index, const Sweep&)>
Poll poll_of(T value) noexcept {
    static_assert(sizeof(T) <= sizeof(Poll::closure) && std::is_trivially_copyable_v<T>);
    Poll poll{.call = &call_polls<&call_with_closure<T, Ends>>};
    ::new (static_cast<void*>(poll.closure)) T{value};
    return poll;
}

} // namespace costate::detail
