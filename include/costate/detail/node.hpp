#pragma once

// A machine is a tree. Its inner nodes are coroutine frames and the waits that combine others; its
// leaves are plain waits. Every wait lives inside the frame that awaits it. The headers only build
// nodes and read their results: all behaviour is in the library's `Runner`.

#include <costate/detail/config.hpp>

#include <cstdint>

namespace costate::detail {

enum class NodeKind : std::uint8_t {
    // Leaves.
    never,
    timer,
    tween,
    frames,
    next_update,
    each_frame,
    condition,
    input_state,
    listener,
    stopwatch,
    // One child.
    state,
    task,
    call,
    resumable,
    on,
    // Branches.
    race,
    all,
};

enum class Progress : std::uint8_t {
    /// Not begun. A frozen leaf is idle again, holding what it has left to wait.
    idle,
    waiting,
    /// Has ended, but its parent has not been told.
    ready,
    done,
    failed,
    /// Moved from.
    spent,
    // Frames only: what the coroutine is about to do, is doing, or did last.
    runnable,
    running,
    yielded,
    exited,
    returned,
    threw,
};

/// What users see a wait, or the cause of a transition, called.
enum class Label : std::uint8_t {
    at_once,
    never,
    after,
    over,
    next_frame,
    frames,
    next_update,
    each_frame,
    until,
    finished,
    stopwatch,
    signal,
    pressed,
    released,
    until_down,
    until_up,
    chord,
    sequence,
    mute,
    resumable,
    on,
    race,
    within,
    all,
    spawn,
    go,
    push,
    stop,
    fault,
};

struct Node {
    constexpr explicit Node(NodeKind node_kind) noexcept : kind(node_kind) {}
    Node(const Node&) = delete;
    Node& operator=(const Node&) = delete;

    Node* parent = nullptr;
    NodeKind kind;
    Progress progress = Progress::idle;
};

/// The base of all that `co_await` takes. A wait has a `Result` type, `result()` to take it, and
/// `link()`, which ties its parts together once it has its final address.
struct Wait : Node {
    using Result = void;

    constexpr Wait(NodeKind wait_kind, Label wait_label) noexcept
        : Node(wait_kind), label(wait_label) {}

    constexpr Wait(Wait&& other) noexcept : Wait(other.kind, other.label) {
        if (other.used())
            progress = Progress::spent;
        else
            other.progress = Progress::spent;
    }

    [[nodiscard]] constexpr bool used() const noexcept {
        return parent || progress != Progress::idle;
    }
    constexpr void link() noexcept {}
    constexpr void result() noexcept {}

    Label label;
    /// Its place among its parent's branches.
    std::uint32_t index = 0;
};

/// A `race` or an `all`.
struct Group : Wait {
    using Wait::Wait;

    Wait** branches = nullptr;
    std::uint32_t size = 0;
    /// Of a race, the winner. Of an `all`, how many branches have ended.
    std::uint32_t tally = 0;
    /// The latest event that a branch kept from the branches after it.
    std::uint64_t claimed = 0;
};

} // namespace costate::detail
