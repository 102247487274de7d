#pragma once

#include <costate/detail/frame.hpp>
#include <costate/detail/handle.hpp>
#include <costate/detail/wait_for.hpp>
#include <costate/detail/wait_share.hpp>
#include <costate/state.hpp>

#include <utility>

namespace costate {
namespace detail {

ResumableChild* make_child(StateFactory factory);
ResumableChild* share(ResumableChild* child) noexcept;
void drop(ResumableChild& child) noexcept;
/// Ends the child machine.
void abandon(ResumableChild* child) noexcept;

/// Records the current address of the `Resumable` that owns `child`.
void note_holder(ResumableChild* child, const void* holder) noexcept;

/// Tells a `Saves` that the `Resumable` at `handle` has been made.
void note_resumable(ResumableChild& child, void* handle) noexcept;

struct ResumableWait : ResumableCall {
    explicit ResumableWait(ResumableChild* shared) noexcept : reference(shared) { child = shared; }

    WaitShare<ResumableChild, ValueKind::lent_wait> reference;
};

} // namespace detail

/// A child machine that is frozen, not destroyed, when the wait on it is cancelled. Awaiting it
/// again continues where it was, and its timers continue with the time that they had left. Once the
/// child has finished, a wait on it ends at once. Only one wait may be on it at a time.
class Resumable {
public:
    /// `state` starts when this is first awaited.
    explicit Resumable(State state) : child_(detail::make_child(detail::factory_of(state))) {
        moved();
        detail::note_resumable(*child_.get(), this);
    }

    Resumable(Resumable&& other) noexcept {
        if (!detail::is_reserved_by_load(&other))
            child_ = std::move(other.child_);
        moved();
    }

    Resumable& operator=(Resumable&& other) noexcept;
    /// Ends the child, and so any wait on it.
    ~Resumable() { detail::abandon(child_.get()); }

private:
    friend detail::Access;
    [[nodiscard]] detail::ResumableChild* target() const noexcept { return child_.get(); }
    void moved() const noexcept { detail::note_holder(child_.get(), this); }

    detail::Handle<detail::ResumableChild, detail::ValueKind::resumable> child_;
};

inline Resumable& Resumable::operator=(Resumable&& other) noexcept {
    if (detail::is_reserved_by_load(this) || detail::is_reserved_by_load(&other))
        return *this;
    Resumable old{std::move(other)};
    std::swap(child_, old.child_);
    moved();
    return *this;
}

template <>
struct detail::ValueTraits<Resumable> : TraitsOf<ValueKind::resumable> {};

template <>
struct detail::WaitFor<Resumable&> {
    static ResumableWait make(Resumable& resumable) noexcept {
        return ResumableWait{share(Access::target(resumable))};
    }
};

} // namespace costate
