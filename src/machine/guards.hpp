#pragma once

// The guards of a frame, and how a freeze switches them.

#include "base/two_way_list.hpp"

#include <costate/detail/frame.hpp>
#include <costate/detail/guard.hpp>

namespace costate::detail {

/// The guards of one frame. It is made with the first guard, and lasts as long as the frame.
struct GuardList final : KeepAlive, TwoWayList<Guard> {
    explicit GuardList(Frame& owner) noexcept
        : KeepAlive(Role::guards, sizeof(GuardList)), frame(&owner) {}
    ~GuardList() override;

    Frame* frame;
};

/// Null unless the node is a frame that has had a guard.
GuardList* guards_of(const Node& node) noexcept;
GuardList& need_guards(Frame& frame);

/// Switches the guards of this node alone, which runs user code.
void switch_guards(Node& node, bool on) noexcept;

/// These switch the guards of `top` and of all below it, which runs user code. Guards go off in the
/// order in which they would be destroyed, and on in the reverse order.
void switch_guards_off(Frame& top) noexcept;
void switch_guards_on(Frame& top) noexcept;

} // namespace costate::detail
