#include <costate/time_group.hpp>

#include "api/apply.hpp"
#include "objects/kinds.hpp"
#include "run/runner.hpp"
#include "schedule/call_scope.hpp"
#include "schedule/clocks.hpp"
#include "schedule/recorder.hpp"

#include <algorithm>
#include <functional>
#include <limits>
#include <vector>

namespace costate {

using namespace detail;

namespace {

/// Spans a change to groups. As it ends, the machines that this affects act on it, in spawn order.
class GroupChange {
public:
    explicit GroupChange(Change change) noexcept : scope_(change) {}
    GroupChange(const GroupChange&) = delete;
    GroupChange& operator=(const GroupChange&) = delete;

    ~GroupChange() { run_affected(scope_.scheduler(), affected_); }

    /// The machine whose code is running may take its hold again before it waits. So those that
    /// this change frees wait for that.
    void let_freed_wait() noexcept { do_freed_wait_ = may_hold_again(scope_.scheduler()); }

    void update(MachineData& machine) noexcept {
        if (!update_clock(machine))
            return;
        // It may be the machine of a member that has been erased, and is not destroyed yet.
        const SchedulerData& scheduler = scope_.scheduler();
        const bool may_be_erased =
            machine.is.paused && scheduler.chores.erased.first && may_hold_again(scheduler);
        if ((do_freed_wait_ || may_be_erased) && !machine.wants_pause())
            run_as_chore(scope_.scheduler(), machine);
        else
            list_affected(affected_, machine);
    }

    void update(TimeGroupData& group) noexcept {
        for_each_member(group, [this](MachineData& machine) { update(machine); });
    }

    /// For a hold that has come or gone. If it has a twin, only its taker can tell.
    void update(TimeGroupData& group, MachineData* taker, const TimeGroupHold* twin) noexcept {
        if (!twin)
            update(group);
        else if (taker && taker != twin->taker)
            update(*taker);
    }

private:
    CallScope scope_;
    MachineData* affected_ = nullptr;
    bool do_freed_wait_ = false;
};

Hold take_hold(TimeGroupData& group, MachineData* taker) {
    TimeGroupHold& taken = make_hold(group, taker);
    Hold hold = Access::make<Hold>(&taken);
    GroupChange{Change::always(scheduler_of(&group))}.update(group, taken.taker, find_twin(taken));
    return hold;
}

/// The members that have a state and have not been asked to end it, newest first.
std::vector<MachinePin> running_members(TimeGroupData& group) {
    std::vector<MachinePin> members;
    for_each_member(group, [&](MachineData& machine) {
        if (machine.is.running && !machine.requested.stop && !machine.requested.destroy)
            members.push_back(MachinePin{share(&machine)});
    });
    std::ranges::sort(members, std::greater{}, [](const MachinePin& each) { return each->id; });
    return members;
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
    GroupChange moved{change};
    // Its holds may now be those of a fellow member, or no longer.
    for (const TimeGroupHold* hold = machine.extras->taken_holds; hold; hold = hold->links.next) {
        if (hold->group)
            moved.update(*hold->group);
    }
    moved.update(machine);
}

} // namespace

void detail::time_group_fields(TimeGroupData& group, Fields& fields) {
    fields.real("speed", group.speed, 0, std::numeric_limits<double>::max());
    fields.flag("pause", group.paused);
}

void detail::drop(TimeGroupData& group) noexcept {
    const SkippedScope skipped{Skipped::resume};
    GroupChange change{Change::always(scheduler_of(&group))};
    for (TimeGroupHold* hold : {group.members_holds.newest, group.others_holds.newest}) {
        for (; hold; hold = hold->older)
            hold->group = nullptr;
    }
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
    MachineData* taker = hold.taker;
    const TimeGroupHold* twin = group ? find_twin(hold) : nullptr;
    if (group)
        unlist_hold(hold);
    leave_any_list(hold);
    Arena::deallocate(&hold);
    if (group) {
        GroupChange change{Change::always(scheduler_of(group))};
        change.let_freed_wait();
        change.update(*group, taker, twin);
    }
}

TimeGroup::TimeGroup(Scheduler& scheduler)
    : group_(::new(Access::target(scheduler)->allocate(sizeof(TimeGroupData))) TimeGroupData) {
    list_object(*Access::target(scheduler), group_.get()->identity, ValueKind::time_group,
                group_.get());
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
    const SkippedScope skipped{Skipped::resume};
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
    const SkippedScope skipped{Skipped::resume};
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
    const SkippedScope skipped{Skipped::resume};
    change_group(data(), &TimeGroupData::paused, false);
}

bool TimeGroup::paused() const {
    return answer(Query::paused, {.object = &data().identity}, [this] {
        const TimeGroupData* group = &data();
        while (group && !group->paused && !group->is_held())
            group = group->parent;
        return group != nullptr;
    });
}

Hold TimeGroup::hold() {
    TimeGroupData& group = data();
    MachineData* taker = scheduler_of(&group).acting_machine();
    const std::uint64_t own = taker ? taker->id : 0;
    // A replay may be in another machine, if this is the code of a `Resumable`.
    const std::uint64_t id =
        answer(Query::target, {.object = &group.identity}, [own] { return own; });
    return take_hold(group, id == own ? taker : recorded_body()->find_machine(id));
}

void TimeGroup::stop() {
    const SkippedScope skipped{Skipped::stop};
    const auto change = Change::begin(scheduler_of(&data()), Effect::alters);
    if (!change)
        return;
    const CallScope scope{*change};
    // Under a hold, nothing that an exit action frees or spawns in the group can run. The hold also
    // tells whether one has destroyed the group.
    const Hold hold = take_hold(data(), nullptr);
    while (TimeGroupData* group = Access::group_hold(hold)->group) {
        const std::vector<MachinePin> members = running_members(*group);
        if (members.empty())
            return;
        for (const MachinePin& member : members) {
            member->requested.stop = true;
            apply(*change, *member);
        }
    }
}

} // namespace costate
