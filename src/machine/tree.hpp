#pragma once

// Ways to look at a machine's tree. None recurses, so depth costs no stack.

#include "base/errors.hpp"
#include "machine/machine_data.hpp"

#include <costate/detail/frame.hpp>

#include <string_view>

namespace costate::detail {

inline bool is_leaf(const Node& node) noexcept {
    return node.kind == NodeKind::leaf;
}

inline bool is_frame(const Node& node) noexcept {
    return node.kind == NodeKind::state || node.kind == NodeKind::task;
}

inline bool is_group(const Node& node) noexcept {
    return node.kind >= NodeKind::race;
}

inline bool awaits_leaf(const Frame& frame) noexcept {
    return frame.progress == Progress::waiting && is_leaf(*frame.child);
}

/// A frame's current wait, a wait's frame or trigger, or a group's first branch.
inline Node* first_child(const Node& node) noexcept {
    if (is_frame(node))
        return node.progress == Progress::waiting ? static_cast<const Frame&>(node).child : nullptr;
    if (is_leaf(node))
        return nullptr;
    if (is_group(node)) {
        const auto& group = static_cast<const Group&>(node);
        return group.size > 0 ? group.branches[0] : nullptr;
    }
    if (node.kind == NodeKind::on)
        return static_cast<const On&>(node).trigger;
    return static_cast<const Call&>(node).frame;
}

inline Node* last_child(const Node& node) noexcept {
    if (!is_group(node))
        return first_child(node);
    const auto& group = static_cast<const Group&>(node);
    return group.size > 0 ? group.branches[group.size - 1] : nullptr;
}

inline Wait* next_sibling(const Node& node) noexcept {
    if (!is_group(*node.parent))
        return nullptr;
    const auto& group = static_cast<const Group&>(*node.parent);
    const std::uint32_t next = static_cast<const Wait&>(node).index + 1;
    return next < group.size ? group.branches[next] : nullptr;
}

/// The node that follows all of `node` in argument order, within the subtree of `top`.
inline Node* after(const Node& node, const Node* top) noexcept {
    for (const Node* at = &node; at != top; at = at->parent) {
        if (Wait* sibling = next_sibling(*at))
            return sibling;
    }
    return nullptr;
}

inline Node* next_in_order(const Node& node, const Node* top) noexcept {
    Node* child = first_child(node);
    return child ? child : after(node, top);
}

bool follows_cousin(const Node& node, const Node& other) noexcept;

/// Whether `node` comes after all of `other` in argument order. They are in one tree.
inline bool follows(const Node& node, const Node& other) noexcept {
    if (node.parent != other.parent)
        return follows_cousin(node, other);
    // Two nodes with one parent are branches of a group.
    return &node != &other &&
           static_cast<const Wait&>(node).index > static_cast<const Wait&>(other).index;
}

/// The first node of the subtree that `matches`, parents before children, or null.
template <class Predicate>
Node* find_node(Node* top, Predicate matches) {
    Node* node = top;
    while (node && !matches(*node))
        node = next_in_order(*node, top);
    return node;
}

template <class Visit>
void for_each_node(Node* top, Visit visit) {
    for (Node* node = top; node; node = next_in_order(*node, top))
        visit(*node);
}

template <class Predicate>
Frame* find_frame(Node* top, Predicate matches) {
    return static_cast<Frame*>(find_node(
        top, [&](Node& node) { return is_frame(node) && matches(static_cast<Frame&>(node)); }));
}

template <class Visit>
void for_each_frame(Node* top, Visit visit) {
    for_each_node(top, [&](Node& node) {
        if (is_frame(node))
            visit(static_cast<Frame&>(node));
    });
}

/// Visits the top of what runs, then of what pushes have frozen, then of its frozen resumables.
template <class Visit>
void for_each_root(const MachineData& machine, Visit visit) {
    if (machine.root)
        visit(*machine.root);
    for (const PushedState* layer = machine.pushed(); layer; layer = layer->below)
        visit(*layer->frame);
    for (const ResumableChild* child = machine.newest_child(); child; child = child->older) {
        if (child->frame)
            visit(*child->frame);
    }
}

/// The frame that `node` is or is in.
inline Frame& frame_at(Node& node) noexcept {
    Node* at = &node;
    while (!is_frame(*at))
        at = at->parent;
    return static_cast<Frame&>(*at);
}

/// The state that `node` is or runs under.
inline Frame& state_at(Node& node) noexcept {
    Node* at = &node;
    while (at->kind != NodeKind::state)
        at = at->parent;
    return static_cast<Frame&>(*at);
}

inline void set_depth(Call& call) noexcept {
    const auto* outer = static_cast<Call*>(frame_at(call).parent);
    call.depth = outer ? outer->depth + 1 : 1;
}

/// Has a frozen frame's time go on from `now`.
inline void thaw(Frame& frame, Duration now) noexcept {
    frame.frozen = false;
    frame.entered = shifted(frame.entered, now);
}

inline bool is_started_state(const Node& node) noexcept {
    return node.kind == NodeKind::state && node.progress != Progress::idle;
}

/// The innermost started state on the first branch that has one, else the top state.
Frame* innermost_state(const MachineData& machine) noexcept;

/// Where the child machine that `holder` awaits runs. A null holder is the top.
Place place_under(Node* holder) noexcept;

/// A function's name as users know it: without template arguments, and "lambda" for one.
std::string_view plain_name(const char* function) noexcept;
std::string_view name_of(const MachineData& machine) noexcept;

Site site_of(Node& node) noexcept;
/// Where the machine's code is running, else where it waits.
Site site_of(const MachineData& machine) noexcept;

} // namespace costate::detail
