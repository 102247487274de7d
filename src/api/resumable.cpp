#include <costate/resumable.hpp>

#include "machine/frames.hpp"
#include "machine/tree.hpp"
#include "run/cancel.hpp"
#include "run/runner.hpp"

#include <optional>

namespace costate::detail {
namespace {

/// How many `Resumable`s may end by recursion, each from a destructor in the child of the last.
constexpr std::size_t deepest_recursion = 32;

void abandon_locals(Body* bodies, Frame* top) noexcept {
    for_each_node(top, [&](Node& node) {
        if (!is_frame(node))
            return;
        const Referent storage = storage_of(static_cast<Frame&>(node));
        for (Body* body = bodies; body; body = body->next)
            body->abandoned = body->abandoned || lies_in(body->holder, storage);
    });
}

/// Sees to the `Resumable`s that are locals in the child of `outer`, so that their destructors have
/// nothing left to do. Those that are awaited will end with the tree; the others end here,
/// innermost first.
void end_locals(Core& core, Record& record, Body& outer) noexcept {
    Body* const& newest = record.extras->bodies;
    // No exit action may find the child there to await.
    Frame* const child = std::exchange(outer.frame, nullptr);
    abandon_locals(newest, child);
    // A body is newer than the one whose child holds it.
    Body* oldest = newest;
    while (oldest->next)
        oldest = oldest->next;
    for (const Body* body = oldest; body; body = body->previous) {
        if (body->abandoned)
            abandon_locals(newest, body->frame);
    }

    for (Body* body = newest; body;) {
        if (body->abandoned && body->frame) {
            end_child(core, record, *body);
            body = newest;
        } else {
            body = body->next;
        }
    }
    outer.frame = child;
}

} // namespace

void note_holder(Body* body, const void* holder) noexcept {
    if (body)
        body->holder = holder;
}

void abandon(Body* body) noexcept {
    if (!body)
        return;
    body->abandoned = true;
    if (!body->frame && !body->waiter)
        return;
    if (!body->machine)
        return drop(*std::exchange(body->frame, nullptr));

    // The child's exit actions count as the machine's own code.
    Record& record = *body->machine;
    Core& core = core_of(&record);
    const Entry entry{core};
    const RecordPin pin{share(&record)};
    std::optional<Runner> runner;
    if (!core.is_busy(record))
        runner.emplace(core, record);
    if (body->waiter)
        return core.interrupt(record);

    if (++core.ending_bodies == deepest_recursion)
        end_locals(core, record, *body);
    end_child(core, record, *body);
    --core.ending_bodies;
}

} // namespace costate::detail
