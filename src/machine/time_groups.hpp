#pragma once

// Which group a machine is in, and what that does to its clock. None of this runs user code.

#include "machine/machine_data.hpp"
#include "memory/shared_text.hpp"

#include <cstdint>

namespace costate::detail {

struct TimeGroupHold {
    /// Null once the group has been destroyed.
    TimeGroupData* group;
    /// The id of the machine that took it, or zero.
    std::uint64_t taker;
    Links<TimeGroupHold> links;
};

struct TimeGroupData {
    TimeGroupData* parent = nullptr;
    Links<TimeGroupData> links;
    TimeGroupData* inner_groups = nullptr;
    Membership* members = nullptr;
    TimeGroupHold* holds = nullptr;
    SharedText name;
    Identity identity;
    double speed = 1;
    bool paused = false;
};

/// Moves a machine that has `Extras` to `group`, which may be null.
void set_group(MachineData& machine, TimeGroupData* group) noexcept;

/// The machine's own speed times those of its groups.
double combined_speed(const Extras& extras) noexcept;
bool is_paused_by_group(const MachineData& machine) noexcept;

/// Calls `visit(machine)` for the members of `top` and of the groups in it, in no order.
template <class Visit>
void for_each_member(TimeGroupData& top, Visit visit) {
    for (TimeGroupData* group = &top;;) {
        for (const Membership* member = group->members; member; member = member->links.next)
            visit(*member->machine);
        if (group->inner_groups) {
            group = group->inner_groups;
            continue;
        }
        while (group != &top && !group->links.next)
            group = group->parent;
        if (group == &top)
            return;
        group = group->links.next;
    }
}

} // namespace costate::detail
