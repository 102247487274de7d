#pragma once

// Which group a machine is in, and what that does to its clock. None of this runs user code.

#include "machine/machine_data.hpp"
#include "memory/shared_text.hpp"

namespace costate::detail {

struct TimeGroupHold {
    /// Null once the group has been destroyed.
    TimeGroupData* group = nullptr;
    /// The machine that took it. Null if none did, or once that has been destroyed.
    MachineData* taker = nullptr;
    /// In the taker's `taken_holds`.
    Links<TimeGroupHold> links;
    /// Which of the group's lists it is in, and its neighbours there.
    bool is_of_member = false;
    TimeGroupHold* older = nullptr;
    TimeGroupHold* newer = nullptr;
};

struct TimeGroupData {
    [[nodiscard]] bool is_held() const noexcept {
        return members_holds.newest || others_holds.newest;
    }

    TimeGroupData* parent = nullptr;
    Links<TimeGroupData> links;
    TimeGroupData* inner_groups = nullptr;
    Membership* members = nullptr;
    /// The holds on it that its own members have taken, at any depth, and all the others.
    TwoWayList<TimeGroupHold> members_holds;
    TwoWayList<TimeGroupHold> others_holds;
    SharedText name;
    Identity identity;
    double speed = 1;
    bool paused = false;
};

/// Moves a machine that has `Extras` to `group`, which may be null.
void set_group(MachineData& machine, TimeGroupData* group) noexcept;

/// The machine's own speed times those of its groups.
double combined_speed(const Extras& extras) noexcept;
/// What its groups ask of a machine that has `Extras`.
Standstill standstill_by_group(const MachineData& machine) noexcept;

/// Makes a hold, which has no effect on the members until they are updated. `taker` may be null.
TimeGroupHold& make_hold(TimeGroupData& group, MachineData* taker);

/// Takes a hold out of its group's lists, and puts it into the one that fits its taker.
void unlist_hold(TimeGroupHold& hold) noexcept;
void list_hold(TimeGroupHold& hold) noexcept;

/// A hold beside this one in its list that stops the same members, or null.
const TimeGroupHold* find_twin(const TimeGroupHold& hold) noexcept;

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
