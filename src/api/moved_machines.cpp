#include "api/moved_machines.hpp"

#include "machine/lifetimes.hpp"
#include "run/runner.hpp"

#include <cstdint>

namespace costate::detail {
namespace {

// A trace is the address of a machine, of which it has a share, plus these.
constexpr std::size_t trace_bit = 1;
constexpr std::size_t in_arena_bit = 2;

void stop_for_move(MachineData& machine) noexcept {
    const CallScope scope{Change::always(scheduler_of(&machine))};
    machine.pending_fault = PendingFault::owner_moved;
    request_run(scope, machine);
}

std::uintptr_t distance(const void* from, const void* to) noexcept {
    return number_of(to) - number_of(from);
}

} // namespace

void* note_move(MachineData& machine, void* from, const void* to) noexcept {
    if (machine.extras)
        machine.extras->whereabouts.handle = to;
    if (!refers_to_former_owner(machine, from, to) || scheduler_of(&machine).is_rebuilding())
        [[likely]]
        return nullptr;
    if (!attempt([&] { machine.need_extras(); }, [&] { stop_for_move(machine); }))
        return nullptr;

    Whereabouts& away = machine.extras->whereabouts;
    away.handle = to;
    if (!has_left_owner(machine, away.left))
        away.left = from;
    const bool in_arena = count_handle(&machine, ValueKind::machine, from);
    return reinterpret_cast<char*>(share(&machine)) + trace_bit + (in_arena ? in_arena_bit : 0);
}

MachinePin take_trace(void*& slot, const void* handle) noexcept {
    const std::size_t bits = number_of(slot) & (trace_bit | in_arena_bit);
    if (bits == 0) [[likely]]
        return MachinePin{};
    void* machine = static_cast<char*>(std::exchange(slot, nullptr)) - bits;
    uncount_handle(machine, ValueKind::machine, handle, (bits & in_arena_bit) != 0);
    return MachinePin{static_cast<MachineData*>(machine)};
}

void check_destroyed(MachineData& departed, const void* handle) noexcept {
    if (has_left_owner(departed, handle))
        stop_for_move(departed);
}

void check_replaced(MachineData& departed, const void* handle, const MachineData* arrived,
                    const void* from) noexcept {
    Whereabouts& away = departed.extras->whereabouts;
    const bool is_of_another_owner =
        arrived && arrived->extras && has_left_owner(*arrived, arrived->extras->whereabouts.left);
    // A vector that closes a gap moves each owner by the same distance, even one with no state.
    const bool has_shifted = distance(from, handle) == distance(handle, away.handle);
    if ((!is_of_another_owner && !has_shifted) || !has_left_owner(departed, handle))
        return;
    // It may yet come back, as in a second swap.
    away.left = handle;
    away.is_displaced = true;
    scheduler_of(&departed).chores.has_suspects = true;
    scheduler_of(&departed).request_chores();
}

} // namespace costate::detail
