#include "machine/time_groups.hpp"
#include "memory/arena.hpp"

#include <algorithm>
#include <limits>

namespace costate::detail {

namespace {

bool is_member(const MachineData* machine, const TimeGroupData& outer) noexcept {
    const TimeGroupData* group = machine ? machine->group() : nullptr;
    while (group && group != &outer)
        group = group->parent;
    return group != nullptr;
}

/// The outermost of its own groups that the machine holds, or null.
const TimeGroupData* outermost_held_by(const MachineData& machine) noexcept {
    const TimeGroupData* outermost = nullptr;
    for (const TimeGroupData* group = machine.group(); group; group = group->parent) {
        const TimeGroupHold* hold = machine.extras->taken_holds;
        while (hold && hold->group != group)
            hold = hold->links.next;
        outermost = hold ? group : outermost;
    }
    return outermost;
}

bool has_stranger(const TwoWayList<TimeGroupHold>& holds, const TimeGroupData& fellows) noexcept {
    const TimeGroupHold* hold = holds.newest;
    while (hold && is_member(hold->taker, fellows))
        hold = hold->older;
    return hold != nullptr;
}

TwoWayList<TimeGroupHold>& list_of(const TimeGroupHold& hold) noexcept {
    return hold.is_of_member ? hold.group->members_holds : hold.group->others_holds;
}

} // namespace

void set_group(MachineData& machine, TimeGroupData* group) noexcept {
    Membership& membership = machine.extras->membership;
    leave_any_list(membership);
    membership.group = group;
    membership.machine = &machine;
    if (group)
        push_front(group->members, membership);
    for (TimeGroupHold* hold = machine.extras->taken_holds; hold; hold = hold->links.next) {
        if (hold->group) {
            unlist_hold(*hold);
            list_hold(*hold);
        }
    }
}

double combined_speed(const Extras& extras) noexcept {
    double speed = extras.own_speed;
    for (const TimeGroupData* group = extras.membership.group; group; group = group->parent)
        speed = std::min(speed * group->speed, std::numeric_limits<double>::max());
    return speed;
}

// A member that holds its group is exempt from the holds of that group's other members. Otherwise
// two that each took a hold would wait for each other for ever.
Standstill standstill_by_group(const MachineData& machine) noexcept {
    const TimeGroupData* fellows = outermost_held_by(machine);
    bool is_held = false;
    bool is_among_fellows = true;
    for (const TimeGroupData* group = machine.group(); group; group = group->parent) {
        if (group->paused)
            return Standstill::paused;
        if (!fellows)
            is_held = is_held || group->is_held();
        else
            is_held = is_held || has_stranger(group->others_holds, *fellows) ||
                      (!is_among_fellows && has_stranger(group->members_holds, *fellows));
        is_among_fellows = is_among_fellows && group != fellows;
    }
    return is_held ? Standstill::held : Standstill::none;
}

TimeGroupHold& make_hold(TimeGroupData& group, MachineData* taker) {
    Extras* extras = taker && taker->page ? &taker->need_extras() : nullptr;
    auto& hold = make_in<TimeGroupHold>(Arena::of(&group));
    hold.group = &group;
    if (extras) {
        hold.taker = taker;
        push_front(extras->taken_holds, hold);
    }
    list_hold(hold);
    return hold;
}

void unlist_hold(TimeGroupHold& hold) noexcept {
    list_of(hold).remove(hold);
}

void list_hold(TimeGroupHold& hold) noexcept {
    hold.is_of_member = is_member(hold.taker, *hold.group);
    list_of(hold).add(hold);
}

const TimeGroupHold* find_twin(const TimeGroupHold& hold) noexcept {
    const auto group_of_taker = [](const TimeGroupHold& each) {
        return each.taker ? each.taker->group() : nullptr;
    };
    for (const TimeGroupHold* other : {hold.older, hold.newer}) {
        if (other && group_of_taker(*other) == group_of_taker(hold))
            return other;
    }
    return nullptr;
}

} // namespace costate::detail
