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
/// A machine that is spawned by a member's states or waits starts in the member's group. Destroying
/// a group moves its members and inner groups to its parent, if it has one, and ends its pause and
/// holds.
class TimeGroup {
public:
    explicit TimeGroup(Scheduler& scheduler);
    /// Creates a group inside `parent`, whose speed and pause apply to it too.
    TimeGroup(Scheduler& scheduler, TimeGroup& parent);
    /// The live tree shows `name`, which is copied, beside each member.
    TimeGroup(Scheduler& scheduler, std::string_view name);
    TimeGroup(Scheduler& scheduler, TimeGroup& parent, std::string_view name);

    /// Moves the machine here, from any other group.
    void add(Machine& machine);
    /// If the machine is in this group, takes it out, so that it is in no group.
    void remove(Machine& machine);

    /// A member's time runs at the product of its own speed and those of the groups that it is in.
    void set_speed(double speed);
    /// This group's own speed, which does not include those of the groups around it.
    [[nodiscard]] double speed() const;

    /// Pauses or resumes all members. They continue in spawn order. A member that was paused by
    /// itself stays paused until its own `resume`.
    void pause();
    void resume();

    /// Whether `pause` or a hold is in force, on this group or one that it is in.
    [[nodiscard]] bool paused() const;

    /// Holds the members for as long as the result exists, even if `resume` is called. While a
    /// member has such a hold, the holds of its fellow members do not stop it, so it can time a
    /// hit-stop for everyone.
    Hold hold();

    /// Stops every machine of this group and of those in it, newest first, detached ones too.
    void stop();

private:
    [[nodiscard]] detail::TimeGroupData& data() const;

    detail::Handle<detail::TimeGroupData, detail::ValueKind::time_group> group_;
};

template <>
struct detail::ValueTraits<TimeGroup> : TraitsOf<ValueKind::time_group> {};

} // namespace costate
