#pragma once

#include <costate/detail/frame.hpp>
#include <costate/detail/handle.hpp>
#include <costate/detail/owned.hpp>
#include <costate/detail/wait_for.hpp>
#include <costate/state.hpp>

#include <utility>

namespace costate {
namespace detail {

/// A resumable child machine, shared by its `Resumable` and the waits on it.
struct Body;
Body* make_body(Maker maker);
Body* share(Body* body) noexcept;
void drop(Body& body) noexcept;
/// Ends the child machine.
void abandon(Body* body) noexcept;

/// Says where its `Resumable` now stands.
void note_holder(Body* body, const void* holder) noexcept;

struct ResumableCall : Call {
    ResumableCall() noexcept : Call(Kind::resumable, Label::resumable) {}

    Body* body = nullptr;
};

struct ResumableWait : ResumableCall {
    explicit ResumableWait(Body* shared) noexcept : reference(shared) { body = shared; }

    Owned<Body> reference;
};

} // namespace detail

/// A child machine that is frozen, not destroyed, when the wait on it is cancelled. Awaiting it
/// again goes on where it was, and timers with what they had left. Once the child has finished, a
/// wait on it ends at once. It takes one wait at a time.
class Resumable {
public:
    /// `state` starts when this is first awaited.
    explicit Resumable(State state) : body_(detail::make_body(detail::maker_of(state))) { moved(); }

    Resumable(Resumable&& other) noexcept : body_(std::move(other.body_)) { moved(); }
    Resumable& operator=(Resumable&& other) noexcept;
    /// Ends the child, and so any wait on it.
    ~Resumable() { detail::abandon(body_.get()); }

private:
    friend detail::Access;
    [[nodiscard]] detail::Body* target() const noexcept { return body_.get(); }
    void moved() const noexcept { detail::note_holder(body_.get(), this); }

    detail::Handle<detail::Body, detail::HandleKind::resumable> body_;
};

inline Resumable& Resumable::operator=(Resumable&& other) noexcept {
    Resumable old{std::move(other)};
    std::swap(body_, old.body_);
    moved();
    return *this;
}

template <>
struct detail::WaitFor<Resumable&> {
    static ResumableWait make(Resumable& resumable) noexcept {
        return ResumableWait{share(Access::target(resumable))};
    }
};

} // namespace costate
