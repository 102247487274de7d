#include "machine/time_groups.hpp"

#include <algorithm>
#include <limits>

namespace costate::detail {

void set_group(MachineData& machine, TimeGroupData* group) noexcept {
    Membership& membership = machine.extras->membership;
    leave_any_list(membership);
    membership.group = group;
    membership.machine = &machine;
    if (group)
        push_front(group->members, membership);
}

double combined_speed(const Extras& extras) noexcept {
    double speed = extras.own_speed;
    for (const TimeGroupData* group = extras.membership.group; group; group = group->parent)
        speed = std::min(speed * group->speed, std::numeric_limits<double>::max());
    return speed;
}

// A machine that has taken one of the holds is exempt from them all. Otherwise two members that
// each took a hold would wait for each other for ever.
bool is_paused_by_group(const MachineData& machine) noexcept {
    bool is_held = false;
    bool has_taken = false;
    for (const TimeGroupData* group = machine.extras->membership.group; group;
         group = group->parent) {
        if (group->paused)
            return true;
        for (const TimeGroupHold* hold = group->holds; hold; hold = hold->links.next) {
            is_held = true;
            has_taken = has_taken || hold->taker == machine.id;
        }
    }
    return is_held && !has_taken;
}

} // namespace costate::detail
