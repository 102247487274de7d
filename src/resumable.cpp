#include <costate/resumable.hpp>

#include "cancel.hpp"
#include "frames.hpp"
#include "runner.hpp"
#include "tree.hpp"

#include <optional>

namespace costate::detail {
namespace {

/// How many `Resumable`s may end by recursion, each from a destructor in the child of the last.
constexpr std::size_t deepest_recursion = 32;

void end_child(Core& core, Record& record, const Body& body, Frame& child) noexcept {
    const Departure from{child};
    cancel(core, record, child, {Label::stop});
    if (from && is_observed(core))
        notify(core, record, body.place, from, nullptr, {Label::stop});
}

void abandon_locals(Body* bodies, Frame* top) noexcept {
    for_each_node(top, [&](Node& node) {
        if (!is_frame(node))
            return;
        const Referent storage = storage_of(static_cast<Frame&>(node));
        for (Body* body = bodies; body; body = body->next)
            body->abandoned = body->abandoned || lies_in(body->holder, storage);
    });
}

/// Sees to the `Resumable`s that are locals below `top`, so that their destructors have nothing
/// left to do. Those that are awaited will end with the tree; the others end here, innermost first.
void end_locals(Core& core, Record& record, Frame& top) noexcept {
    Body* const& newest = record.extras->bodies;
    abandon_locals(newest, &top);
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
            const Owned<Body> pin{share(body)};
            end_child(core, record, *body, *std::exchange(body->frame, nullptr));
            body = newest;
        } else {
            body = body->next;
        }
    }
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
    Frame* frame = std::exchange(body->frame, nullptr);
    if (!body->machine) {
        if (frame)
            drop(*frame);
        return;
    }

    Record& record = *body->machine;
    Core& core = core_of(&record);
    const Entry entry{core};
    const RecordPin pin{share(&record)};
    if (body->waiter) {
        // Not `attend`, which skips a machine that has gone.
        core.interrupt(record);
        if (!core.is_busy(record))
            const Runner attending{core, record};
    }
    if (!frame)
        return;

    // The child's exit actions count as the machine's own code.
    std::optional<Runner> runner;
    if (!core.is_busy(record))
        runner.emplace(core, record);
    if (++core.ending_bodies == deepest_recursion)
        end_locals(core, record, *frame);
    end_child(core, record, *body, *frame);
    --core.ending_bodies;
}

} // namespace costate::detail
