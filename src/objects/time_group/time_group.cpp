#include <costate/time_group.hpp>

#include "base/sort_list.hpp"
#include "objects/kinds.hpp"
#include "run/runner.hpp"
#include "schedule/call_scope.hpp"
#include "schedule/clocks.hpp"
#include "schedule/recorder.hpp"

#include <limits>

namespace costate {

using namespace detail;

namespace {

/// Spans a change to groups. As it ends, the machines that this affects act on it, in spawn order.
class GroupChange {
public:
    explicit GroupChange(Change change) noexcept : scope_(change) {}
    GroupChange(const GroupChange&) = delete;
    GroupChange& operator=(const GroupChange&) = delete;

    ~GroupChange() {
        MachineData* rest =
            sorted_list(affected_, next_affected,
                        [](const MachineData& a, const MachineData& b) { return a.id < b.id; });
        while (rest) {
            const MachinePin machine{std::exchange(rest, next_affected(*rest))};
            machine->extras->membership.is_affected = false;
            request_run(scope_, *machine);
        }
    }

    void update(MachineData& machine) noexcept {
        // One that an enclosing change has listed will have its turn in that.
        if (update_clock(machine) && !std::exchange(machine.extras->membership.is_affected, true))
            next_affected(machine) = std::exchange(affected_, share(&machine));
    }

    void update(TimeGroupData& group) noexcept {
        for_each_member(group, [this](MachineData& machine) { update(machine); });
    }

private:
    static MachineData*& next_affected(MachineData& machine) noexcept {
        return machine.extras->membership.next_affected;
    }

    CallScope scope_;
    MachineData* affected_ = nullptr;
};

void update_members(TimeGroupData& group) noexcept {
    GroupChange{Change::always(scheduler_of(&group))}.update(group);
}

template <class T>
void change_group(TimeGroupData& group, T TimeGroupData::* setting, T value) {
    if (const auto change = Change::begin(scheduler_of(&group), Effect::alters)) {
        group.*setting = value;
        GroupChange{*change}.update(group);
    }
}

void move_to_group(Change change, MachineData& machine, TimeGroupData* group) noexcept {
    set_group(machine, group);
    GroupChange{change}.update(machine);
}

} // namespace

void detail::time_group_fields(TimeGroupData& group, Fields& fields) {
    fields.real("speed", group.speed, 0, std::numeric_limits<double>::max());
    fields.flag("pause", group.paused);
}

void detail::drop(TimeGroupData& group) noexcept {
    GroupChange change{Change::always(scheduler_of(&group))};
    for (TimeGroupHold* hold = group.holds; hold; hold = hold->links.next)
        hold->group = nullptr;
    while (TimeGroupData* inner = group.inner_groups) {
        leave_list(*inner);
        inner->parent = group.parent;
        if (inner->parent)
            push_front(inner->parent->inner_groups, *inner);
        change.update(*inner);
    }
    while (const Membership* member = group.members) {
        set_group(*member->machine, group.parent);
        change.update(*member->machine);
    }
    if (group.parent)
        leave_list(group);
    group.~TimeGroupData();
    Arena::deallocate(&group);
}

void detail::drop(TimeGroupHold& hold) noexcept {
    TimeGroupData* group = hold.group;
    if (group)
        leave_list(hold);
    Arena::deallocate(&hold);
    if (group)
        update_members(*group);
}

TimeGroup::TimeGroup(Scheduler& scheduler)
    : group_(::new(Access::target(scheduler)->allocate(sizeof(TimeGroupData))) TimeGroupData) {
    note_made(ValueKind::time_group, group_.get(), this);
}

TimeGroup::TimeGroup(Scheduler& scheduler, TimeGroup& parent) : TimeGroup(scheduler) {
    if (&scheduler_of(&parent.data()) != Access::target(scheduler))
        refuse("a TimeGroup was given a parent of another scheduler. Make both with the same one");
    data().parent = &parent.data();
    push_front(parent.data().inner_groups, data());
}

TimeGroup::TimeGroup(Scheduler& scheduler, std::string_view name) : TimeGroup(scheduler) {
    data().name = {*Access::target(scheduler), name};
}

TimeGroup::TimeGroup(Scheduler& scheduler, TimeGroup& parent, std::string_view name)
    : TimeGroup(scheduler, parent) {
    data().name = {*Access::target(scheduler), name};
}

TimeGroupData& TimeGroup::data() const {
    if (!group_.get())
        refuse("this TimeGroup has been moved from. Use the one that it was moved to");
    check_library(scheduler_of(group_.get()));
    return *group_.get();
}

void TimeGroup::add(Machine& machine) {
    TimeGroupData& group = data();
    MachineData* member = Access::target(machine);
    const auto change = Change::begin(scheduler_of(&group), Effect::starts);
    if (!change)
        return;
    if (!member) {
        refuse(
            "TimeGroup::add was given an empty Machine. Assign it the result of Scheduler::spawn "
            "first, or make it as Machine{scheduler}");
    }
    if (&scheduler_of(member) != &scheduler_of(&group)) {
        refuse("TimeGroup::add was given a Machine of another scheduler. Make the group with the "
               "scheduler that runs it");
    }
    // One whose scheduler has gone will never run again.
    if (!member->page)
        return;
    need_own_clock(*member);
    move_to_group(*change, *member, &group);
}

void TimeGroup::remove(Machine& machine) {
    const TimeGroupData& group = data();
    const auto change = Change::begin(scheduler_of(&group), Effect::alters);
    if (MachineData* member = Access::target(machine);
        change && member && member->group() == &group)
        move_to_group(*change, *member, nullptr);
}

void TimeGroup::set_speed(double speed) {
    check_speed(speed);
    change_group(data(), &TimeGroupData::speed, speed);
}

double TimeGroup::speed() const {
    return answer(Query::speed, {.object = &data().identity}, [this] { return data().speed; });
}

void TimeGroup::pause() {
    change_group(data(), &TimeGroupData::paused, true);
}

void TimeGroup::resume() {
    change_group(data(), &TimeGroupData::paused, false);
}

bool TimeGroup::paused() const {
    return answer(Query::paused, {.object = &data().identity}, [this] {
        const TimeGroupData* group = &data();
        while (group && !group->paused && !group->holds)
            group = group->parent;
        return group != nullptr;
    });
}

Hold TimeGroup::hold() {
    TimeGroupData& group = data();
    SchedulerData& scheduler = scheduler_of(&group);
    const MachineData* taker = scheduler.acting_machine();
    auto& taken = make_in<TimeGroupHold>(scheduler);
    taken.group = &group;
    // A replay may be in another machine, if this is the code of a `Resumable`.
    taken.taker = answer(Query::target, {.object = &group.identity},
                         [taker] { return taker ? taker->id : 0; });
    push_front(group.holds, taken);
    Hold hold = Access::make<Hold>(&taken);
    update_members(group);
    return hold;
}

} // namespace costate
