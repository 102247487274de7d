#pragma once

#include <costate/detail/memory.hpp>
#include <costate/detail/node.hpp>
#include <costate/detail/owned.hpp>
#include <costate/detail/tags.hpp>
#include <costate/duration.hpp>

#include <cstddef>
#include <cstdint>
#include <source_location>

namespace costate::detail {

/// Something that a frame keeps alive.
struct KeepAlive : Pooled {
    enum class Role : std::uint8_t { for_state, for_successors, guards, history, borrowers };

    KeepAlive(Role kept_role, std::size_t whole_size) noexcept
        : size(whole_size), role(kept_role) {}
    KeepAlive(const KeepAlive&) = delete;
    KeepAlive& operator=(const KeepAlive&) = delete;
    virtual ~KeepAlive() = default;

    KeepAlive* next = nullptr;
    /// The size of the derived object.
    std::size_t size;
    Role role;
};

inline void drop(KeepAlive& kept) noexcept {
    delete &kept;
}

struct TypeTag;

/// What a coroutine's parameters refer or point to. Their addresses follow its `Frame`.
struct Borrows {
    /// Stands for the types of all its parameters.
    const TypeTag* parameters;
    std::size_t count;
    /// Zero for an object with nothing in it, such as a lambda with no captures.
    const std::size_t* sizes;
    /// The first is the closure of a lambda with captures, whose address the compiler has withheld.
    bool has_unseen_closure;
};

/// What the library knows of a state or task: the base of its promise.
struct Frame : Node {
    using Node::Node;

    /// Its wait has been frozen, and `entered` is relative to that moment.
    bool frozen : 1 = false;
    /// A machine has taken it over.
    bool adopted : 1 = false;
    /// Until it is adopted, a `Rewind` needs to know whether its owner is in the arena.
    bool tracked : 1 = false;
    bool held_in_arena : 1 = false;
    /// It was made outside any scheduler.
    bool on_heap : 1 = false;
    /// Its owner is in the list of strays.
    bool is_stray : 1 = false;
    /// It has a history, for a `Saves`.
    bool recorded : 1 = false;
    /// See `gcc12::Start`.
    std::uint8_t header_offset = 0;
    /// The line of its latest `co_await` or `co_yield`.
    int line = 0;
    /// Its function's unqualified name; and that function's signature, file and line.
    const char* function = nullptr;
    std::source_location source;
    /// The wait that it is suspended on, or the successor that it has yielded.
    Node* child = nullptr;
    /// The first of what it keeps alive, if anything.
    KeepAlive* kept = nullptr;
    const Borrows* borrows = nullptr;
    /// When it was entered, in its machine's time.
    Duration entered{};
};

/// Whether a compiler may put a derived type's members within the `sizeof` of `Base`.
template <class Base>
consteval bool has_tail_padding() noexcept {
    struct Derived : Base {
        char first;
    };
    return sizeof(Derived) == sizeof(Base);
}

static_assert(!has_tail_padding<Frame>(), "the addresses that it borrows must start at its end");

/// What to ask `allocate_frame` for, so that all locals are aligned: no compiler tells `operator
/// new` what they need.
constexpr std::size_t padded_frame_size(std::size_t size) noexcept {
#if defined(__GNUC__) && !defined(__clang__)
    // The size is a multiple of the strictest alignment already.
    return size;
#else
    // Locals follow the promise, so a small frame cannot have one that is strictly aligned.
    constexpr auto round_up = [](std::size_t n, std::size_t to) { return (n + to - 1) / to * to; };
    constexpr std::size_t locals = 2 * sizeof(void*) + sizeof(Frame);
    return round_up(size, size > round_up(locals, 64) ? 64 : 32);
#endif
}

/// An object that a coroutine's parameter refers or points to.
struct Referent {
    const volatile void* address = nullptr;
    std::size_t size = 0;
};

/// Counts a new frame. Returns whether it is to have a history.
[[nodiscard]] bool register_frame(Frame& frame) noexcept;
/// Says where the owner of a frame that is `tracked` now stands.
void track_holder(Frame& frame, const void* holder) noexcept;

/// Destroys a frame that never started.
void drop(Frame& frame) noexcept;

/// Owns a frame until a machine takes it over.
class FramePtr {
public:
    FramePtr() noexcept = default;
    explicit FramePtr(Frame& frame) noexcept : frame_(&frame) { moved(); }
    FramePtr(FramePtr&& other) noexcept : frame_(other.release()) { moved(); }

    FramePtr& operator=(FramePtr&& other) noexcept {
        frame_.reset(other.release());
        moved();
        return *this;
    }

    [[nodiscard]] Frame* get() const noexcept { return frame_.get(); }
    [[nodiscard]] Frame* release() noexcept { return frame_.release(); }

private:
    void moved() noexcept {
        if (get() && get()->tracked)
            track_holder(*get(), this);
    }

    Owned<Frame> frame_;
};

/// A call that makes a state, handed to the library to make in the scheduler's arena.
struct StateFactory {
    Frame* (*make)(void* context);
    void* context;

    template <class F>
    static StateFactory of(F& fn) noexcept {
        return {[](void* erased) -> Frame* { return (*static_cast<F*>(erased))(); }, &fn};
    }
};

} // namespace costate::detail
