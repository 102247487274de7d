#pragma once

#include <costate/detail/handle.hpp>
#include <costate/machine.hpp>
#include <costate/scheduler.hpp>

#include <string_view>

namespace costate {
namespace detail {

struct TimeGroupData;
/// Hands its members and inner groups to its parent, and ends it.
void drop(TimeGroupData& group) noexcept;

} // namespace detail

/// Machines that are slowed, paused and held together.
///
/// A machine that a member's states or waits make starts in the member's group. Destroying a group
/// hands its members and inner groups to its parent, if it has one, and ends its pause and holds.
class TimeGroup {
public:
    explicit TimeGroup(Scheduler& scheduler);
    /// Inside `parent`, whose speed and pause apply to it too.
    TimeGroup(Scheduler& scheduler, TimeGroup& parent);
    /// The live tree shows `name`, which is copied, beside each member.
    TimeGroup(Scheduler& scheduler, std::string_view name);
    TimeGroup(Scheduler& scheduler, TimeGroup& parent, std::string_view name);

    /// Moves the machine here, from any other group.
    void add(Machine& machine);
    /// Leaves the machine in no group, if it is in this one.
    void remove(Machine& machine);

    /// A member's time runs at the product of its own speed and those of the groups that it is in.
    void set_speed(double speed);
    /// This group's own.
    [[nodiscard]] double speed() const;

    /// As on a `Machine`, for all members, which go on in spawn order. A member's own pause is
    /// separate.
    void pause();
    void resume();

    /// Whether `pause` or a hold is in force, on this group or one that it is in.
    [[nodiscard]] bool paused() const;

    /// Pauses the members while the result lives, whatever `resume` says. A member that takes a
    /// hold is paused by no group's holds meanwhile, so it can time a hit-stop for all.
    Hold hold();

private:
    [[nodiscard]] detail::TimeGroupData& data() const;

    detail::Handle<detail::TimeGroupData, detail::HandleKind::time_group> group_;
};

} // namespace costate
