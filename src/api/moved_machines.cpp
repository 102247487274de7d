#include "api/moved_machines.hpp"

#include "base/immortal.hpp"
#include "machine/lifetimes.hpp"
#include "run/runner.hpp"
#include "schedule/call_scope.hpp"

#include <atomic>
#include <map>
#include <mutex>
#include <set>

namespace costate::detail {
namespace {

/// The machines that have left an object which their states refer to. All threads share this, since
/// the handle that a machine has left knows nothing but its own address.
struct Suspects {
    using Key = std::pair<const void*, MachineData*>;

    struct Move {
        const void* left;
        const void* reached;
    };

    std::mutex mutex;
    /// Each machine under its scheduler, and under the address that it left.
    std::map<Key, Move> by_scheduler;
    std::set<Key> by_address;
};

/// Lets a program with no suspect take no lock.
constinit std::atomic<bool> has_suspects{false};

/// Removes the machine if it is a suspect, and returns the address that it left. The lock is held.
const void* acquit(Suspects& suspects, MachineData& machine) noexcept {
    const auto found = suspects.by_scheduler.find({&scheduler_of(&machine), &machine});
    if (found == suspects.by_scheduler.end())
        return nullptr;
    const void* left = found->second.left;
    suspects.by_address.erase({left, &machine});
    suspects.by_scheduler.erase(found);
    has_suspects = !suspects.by_scheduler.empty();
    return left;
}

const void* acquit(MachineData& machine) noexcept {
    if (!has_suspects.load(std::memory_order_relaxed))
        return nullptr;
    auto& suspects = immortal<Suspects>();
    const std::scoped_lock lock{suspects.mutex};
    return acquit(suspects, machine);
}

/// Removes the suspects that `find` gives, up to the first that still refers to its former owner.
/// The others have been given a new state since they moved.
template <class Find>
MachineData* take_suspect(Find find) noexcept {
    if (!has_suspects.load(std::memory_order_relaxed)) [[likely]]
        return nullptr;
    auto& suspects = immortal<Suspects>();
    const std::scoped_lock lock{suspects.mutex};
    while (MachineData* machine = find(suspects)) {
        const auto move = suspects.by_scheduler.find({&scheduler_of(machine), machine})->second;
        acquit(suspects, *machine);
        if (refers_to_former_owner(*machine, move.left, move.reached))
            return machine;
    }
    return nullptr;
}

MachineData* take_suspect_of(SchedulerData& scheduler) noexcept {
    return take_suspect([&](const Suspects& suspects) {
        const auto found = suspects.by_scheduler.lower_bound({&scheduler, nullptr});
        const bool any = found != suspects.by_scheduler.end() && found->first.first == &scheduler;
        return any ? found->first.second : nullptr;
    });
}

void stop_for_move(MachineData& machine) noexcept {
    if (!machine.is.running)
        return;
    const CallScope scope{Change::always(scheduler_of(&machine))};
    machine.requested.fault = PendingFault::owner_moved;
    request_run(scope, machine);
}

} // namespace

void check_move(MachineData& machine, const void* from, const void* to) noexcept {
    const void* left = acquit(machine);
    if (!left || !refers_to_former_owner(machine, left, to))
        left = refers_to_former_owner(machine, from, to) ? from : nullptr;
    if (!left)
        return;

    const auto suspect = [&] {
        const ArenaScope outside{nullptr};
        auto& suspects = immortal<Suspects>();
        const std::scoped_lock lock{suspects.mutex};
        suspects.by_scheduler[{&scheduler_of(&machine), &machine}] = {left, to};
        has_suspects = true;
        suspects.by_address.emplace(left, &machine);
    };
    if (!attempt(suspect, [&] { acquit(machine); }))
        stop_for_move(machine);
}

COSTATE_RARE static void stop_suspects_from(const void* address) noexcept {
    const auto find = [address](const Suspects& suspects) {
        const auto found = suspects.by_address.lower_bound({address, nullptr});
        const bool any = found != suspects.by_address.end() && found->first == address;
        return any ? found->second : nullptr;
    };
    while (MachineData* machine = take_suspect(find))
        stop_for_move(*machine);
}

void stop_machines_moved_from(const void* address) noexcept {
    if (has_suspects.load(std::memory_order_relaxed)) [[unlikely]]
        stop_suspects_from(address);
}

void stop_moved_machines(const CallScope& scope) noexcept {
    SchedulerData& scheduler = scope.scheduler();
    // All are marked first, so that they stop in spawn order and not in that of their addresses.
    bool any = false;
    while (MachineData* machine = take_suspect_of(scheduler)) {
        if (machine->is.running)
            machine->requested.fault = PendingFault::owner_moved;
        any = true;
    }
    if (!any)
        return;
    scheduler.slots.find([&](MachineData& machine) {
        if (machine.requested.fault != PendingFault::none)
            request_run(scope, machine);
        return false;
    });
}

void forget_move(MachineData& machine) noexcept {
    acquit(machine);
}

void forget_moves(SchedulerData& scheduler) noexcept {
    while (take_suspect_of(scheduler)) {
    }
}

} // namespace costate::detail
