#pragma once

// A machine is a tree. Its inner nodes are coroutine frames and the waits that combine others; its
// leaves are plain waits. Every wait lives inside the frame that awaits it. The headers build
// nodes and read their results, and the library runs them.

#include <costate/detail/config.hpp>
#include <costate/detail/kinds.hpp>

#include <cstdint>

namespace costate::detail {

struct Frame;

/// A node's part in the shape of the tree.
enum class NodeKind : std::uint8_t {
    leaf,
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

struct Node {
    constexpr explicit Node(NodeKind node_kind) noexcept : kind(node_kind) {}
    Node(const Node&) = delete;
    Node& operator=(const Node&) = delete;

    Node* parent = nullptr;
    /// It is the low byte of a word. In a wait that is done or spent that word is then odd, so a
    /// `Saves` does not take it for the address of a heap block.
    Progress progress = Progress::idle;
    NodeKind kind;
};

/// The base of all that `co_await` takes. A wait has a `Result` type, `result()` to take it, and
/// `link()`, which ties its parts together once it has its final address.
struct Wait : Node {
    using Result = void;

    constexpr explicit Wait(WaitKind which, NodeKind node_kind = NodeKind::leaf) noexcept
        : Node(node_kind), wait_kind(which) {}

    constexpr Wait(Wait&& other) noexcept : Wait(other.wait_kind, other.kind) {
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

    WaitKind wait_kind;
    /// A bit for each place where it has enrolled itself to be woken.
    std::uint8_t enrolled = 0;
    /// Its place among its parent's branches.
    std::uint32_t index = 0;
};

/// A `race` or an `all`.
struct Group : Wait {
    explicit Group(WaitKind which) noexcept
        : Wait(which, which == WaitKind::all ? NodeKind::all : NodeKind::race) {}

    Wait** branches = nullptr;
    std::uint32_t size = 0;
    /// For a race, the index of the branch that won it or claimed the latest event. For an `all`,
    /// how many branches have ended.
    std::uint32_t tally = 0;
    /// While its branches begin: the instant steps taken before it, and the most up to the end of
    /// any branch.
    std::uint32_t steps_before = 0;
    std::uint32_t most_steps = 0;
    /// The latest turn in which a branch kept an event from the branches after it.
    std::uint64_t claimed = 0;
};

/// Awaits a task or a child machine.
struct Call : Wait {
    explicit Call(WaitKind which = WaitKind::call, NodeKind node_kind = NodeKind::call) noexcept
        : Wait(which, node_kind) {}

    Frame* frame = nullptr;
    /// How many coroutines `frame` is nested in.
    std::uint32_t depth = 0;
    /// `frame` was a task, and has returned.
    bool task_returned = false;
};

/// A resumable child machine, shared by its `Resumable` and the waits on it.
struct ResumableChild;

struct ResumableCall : Call {
    ResumableCall() noexcept : Call(WaitKind::resumable, NodeKind::resumable) {}

    ResumableChild* child = nullptr;
};

/// Yields a successor from the enclosing state when its trigger ends.
struct On : Wait {
    using Make = Frame* (*)(On&);

    On(Make make_successor, bool exit_parent) noexcept
        : Wait(WaitKind::on, NodeKind::on), make(make_successor), exits(exit_parent) {}

    Wait* trigger = nullptr;
    Make make;
    bool exits;
    /// It is an `OnMade`.
    bool has_successor = false;
};

} // namespace costate::detail
