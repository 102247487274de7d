#include "run/cancel.hpp"

#include "machine/frames.hpp"
#include "machine/tree.hpp"
#include "schedule/events.hpp"

#include <costate/waits.hpp>

namespace costate::detail {
namespace {

bool is_listening(const Node& node) noexcept {
    return node.status == Status::waiting &&
           (node.kind == Kind::listener || node.kind == Kind::level);
}

bool freezes(const Node& node) noexcept {
    const auto* body =
        node.kind == Kind::resumable ? static_cast<const ResumableCall&>(node).body : nullptr;
    return body && !body->abandoned;
}

/// The node of a subtree that is to end first.
Node& last_below(Node& top) noexcept {
    Node* node = &top;
    while (node->status != Status::done && !freezes(*node) && first_child(*node)) {
        if (is_group(*node)) {
            const auto& group = static_cast<Group&>(*node);
            node = group.branches[group.size - 1];
        } else {
            node = first_child(*node);
        }
    }
    return *node;
}

void end_wait(Core& core, Record& record, Wait& wait) noexcept {
    if (is_listening(wait))
        unsubscribe(static_cast<Listener&>(wait));
    if (wait.kind == Kind::resumable) {
        auto& call = static_cast<ResumableCall&>(wait);
        if (call.frame)
            freeze(core, record, *call.frame);
        let_go(call);
    }
    wait.status = Status::done;
}

} // namespace

// The frame leaves the tree first, because its exit actions may look at the machine.
void end_frame(Core& core, Record& record, Frame& frame) noexcept {
    if (frame.parent)
        static_cast<Call*>(frame.parent)->frame = nullptr;
    else if (record.root == &frame)
        record.root = nullptr;

    const bool has_successor = frame.status == Status::yielded || frame.status == Status::exited;
    if (has_successor && frame.child)
        drop(static_cast<Frame&>(*frame.child));
    destroy(core, frame);
}

void cancel(Core& core, Record& record, Node& top, const Cause& cause, int depth) noexcept {
    for (Node* node = &last_below(top);;) {
        const bool is_top = node == &top;
        Node* parent = node->parent;
        std::uint32_t index = 0;
        if (is_frame(*node)) {
            auto& frame = static_cast<Frame&>(*node);
            const Departure from = frame.kind == Kind::state ? Departure{frame} : Departure{};
            end_frame(core, record, frame);
            if (!is_top && from && is_observed(core)) {
                Place place = place_under(parent);
                place.depth += depth;
                notify(core, record, place, from, nullptr, cause);
            }
        } else {
            index = static_cast<Wait&>(*node).index;
            end_wait(core, record, static_cast<Wait&>(*node));
        }

        if (is_top)
            return;
        if (index > 0)
            node = &last_below(*static_cast<Group*>(parent)->branches[index - 1]);
        else
            node = parent;
    }
}

void end_child(Core& core, Record& record, Body& body) noexcept {
    // An exit action may end the last wait that keeps `body` alive.
    const Place place = body.place;
    Frame& child = *std::exchange(body.frame, nullptr);
    const Departure from{child};
    cancel(core, record, child, {Label::stop}, place.depth);
    if (from && is_observed(core))
        notify(core, record, place, from, nullptr, {Label::stop});
}

void freeze(Core& core, const Record& record, Frame& top) noexcept {
    // What is below a frozen frame is frozen already.
    if (top.frozen)
        return;
    const Duration now = origin(core, record);
    for_each_node(&top, [&](Node& node) {
        if (is_frame(node)) {
            auto& frame = static_cast<Frame&>(node);
            if (frame.status != Status::idle && !frame.frozen) {
                frame.entered -= now;
                frame.frozen = true;
            }
        }
        if (!is_leaf(node) || node.status != Status::waiting)
            return;

        if (node.kind == Kind::timer || node.kind == Kind::tween) {
            Duration& end = static_cast<Timer&>(node).end;
            if (end != forever)
                end = std::max(end - now, Duration::zero());
        } else if (node.kind == Kind::frames) {
            std::uint64_t& end = static_cast<Frames&>(node).end;
            end -= std::min(end, core.ticks);
        } else if (is_listening(node)) {
            unsubscribe(static_cast<Listener&>(node));
        }
        node.status = Status::idle;
    });
}

void let_go(ResumableCall& call) noexcept {
    Body* body = call.body;
    if (!body || body->waiter != &call)
        return;
    body->waiter = nullptr;
    body->frame = std::exchange(call.frame, nullptr);
    if (body->frame)
        body->frame->parent = nullptr;
}

} // namespace costate::detail
