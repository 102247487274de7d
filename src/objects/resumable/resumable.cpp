#include <costate/resumable.hpp>

#include "api/make_state.hpp"
#include "base/ends.hpp"
#include "machine/frames.hpp"
#include "machine/tree.hpp"
#include "run/cancel.hpp"
#include "run/runner.hpp"
#include "schedule/call_scope.hpp"
#include "schedule/recorder.hpp"

#include <memory>
#include <optional>

namespace costate::detail {
namespace {

/// How many `Resumable`s may end by recursion, each from a destructor in the child of the last.
constexpr std::size_t deepest_recursion = 32;

void abandon_locals(ResumableChild* children, Frame* top) noexcept {
    for_each_frame(top, [&](Frame& frame) {
        const Referent storage = storage_of(frame);
        for (ResumableChild* child = children; child; child = child->older)
            child->abandoned = child->abandoned || lies_in(child->holder, storage);
    });
}

/// Abandons the `Resumable`s that are locals in the child of `outer`, so that their destructors
/// have nothing left to do and do not recurse. Those that are awaited will end with the tree; the
/// others end here, innermost first.
void end_locals(SchedulerData& scheduler, MachineData& machine, ResumableChild& outer) noexcept {
    const auto& [oldest, newest] = machine.extras->children;
    // No exit action may find the child there to await.
    Frame* const top = std::exchange(outer.frame, nullptr);
    abandon_locals(newest, top);
    // A child is newer than the one that holds it.
    for (const ResumableChild* child = oldest; child; child = child->newer) {
        if (child->abandoned)
            abandon_locals(newest, child->frame);
    }

    for (ResumableChild* child = newest; child;) {
        if (child->abandoned && child->frame) {
            end_child(scheduler, machine, *child);
            child = newest;
        } else {
            child = child->older;
        }
    }
    outer.frame = top;
}

} // namespace

ResumableChild* make_child(StateFactory factory) {
    auto child = std::make_unique<ResumableChild>();
    child->frame = make_frame(factory, "a Resumable").release();
    if (child->frame->tracked)
        track_holder(*child->frame, child.get());
    return child.release();
}

ResumableChild* share(ResumableChild* child) noexcept {
    if (child)
        ++child->references;
    return child;
}

void note_holder(ResumableChild* child, const void* holder) noexcept {
    if (child)
        child->holder = holder;
}

void note_resumable(ResumableChild& child, void* handle) noexcept {
    note_made(ValueKind::resumable, &child, handle);
}

void abandon(ResumableChild* child) noexcept {
    const SkippedScope skipped{Skipped::end, child != nullptr};
    if (!child)
        return;
    child->abandoned = true;
    if (!child->frame && !child->waiter)
        return;
    if (!child->machine)
        return drop(*std::exchange(child->frame, nullptr));
    // The load ends it, once all machines are whole.
    const auto change =
        Change::always(scheduler_of(child->machine)).unless_dropped(Effect::disowns);
    if (!change)
        return;

    constexpr auto abandon_later = [](void* shared) {
        const Owned<ResumableChild> pin{static_cast<ResumableChild*>(shared)};
        abandon(pin.get());
    };
    if (!child->waiter && EndScope::postpones(abandon_later, child)) {
        share(child);
        return;
    }

    // The child's exit actions count as the machine's own code.
    MachineData& machine = *child->machine;
    SchedulerData& scheduler = scheduler_of(&machine);
    CallScope scope{*change};
    scope.count_as_end();
    const EndScope nested_ends;
    const MachinePin pin{share(&machine)};
    std::optional<Runner> runner;
    if (!scheduler.is_busy(machine))
        runner.emplace(scope, machine);
    if (child->waiter)
        return scheduler.interrupt(machine);

    if (++scheduler.ending_children == deepest_recursion)
        end_locals(scheduler, machine, *child);
    end_child(scheduler, machine, *child);
    --scheduler.ending_children;
}

} // namespace costate::detail
