#pragma once

#include <costate/detail/frame.hpp>
#include <costate/detail/gcc12.hpp>
#include <costate/detail/recording.hpp>
#include <costate/detail/wait_for.hpp>

#include <coroutine>
#include <cstddef>
#include <type_traits>
#include <utility>

namespace costate {

class State;

namespace detail {

class Exit;

struct Access {
    /// Takes the frame out of a `State`, `Task` or `Exit`.
    template <class T>
    static Frame* release(T& owner) noexcept {
        return owner.frame_.release();
    }

    template <class T>
    static auto& frame(T& owner) noexcept {
        return owner.frame_;
    }

    /// What a public handle stands for.
    template <class T>
    static auto* target(const T& handle) noexcept {
        return handle.target();
    }

    /// What a `Hold` has of a `TimeGroup`.
    template <class T>
    static auto* group_hold(const T& hold) noexcept {
        return hold.group_.get();
    }

    template <class T>
    static Duration start(const T& stopwatch) noexcept {
        return stopwatch.start_;
    }

    template <class T, class... Args>
    static T make(Args&&... args) {
        return T{std::forward<Args>(args)...};
    }
};

template <class T>
struct CoroutineTraits : TraitsOf<ValueKind::coroutine> {
    static Box* wrap(void* frame) {
        auto* box = new BoxOf<T>{std::in_place};
        Access::frame(box->kept) = std::move(*static_cast<FramePtr*>(frame));
        return box;
    }
};

/// Hands the exception that is leaving `frame` to the running machine.
void store_current_exception(Frame& frame) noexcept;
/// Throws the exception with which a wait has failed.
[[noreturn]] void throw_stored_exception();
[[noreturn]] void refuse_used_wait();

/// Always suspends, even if the wait will end at once: only the library's loop begins waits and
/// resumes frames, so the call stack never grows. `W` is a wait, or a reference to a temporary one.
template <class W>
struct Awaiter : std::suspend_always {
    // With constructors, since g++ would zero all of an aggregate before it filled it in.
    explicit Awaiter(W made) noexcept
        requires std::is_reference_v<W>
        : wait(made) {}

    /// Awaits what is not itself a wait, such as a duration or a state.
    template <class T>
    Awaiter(Frame& frame, T&& awaited) : wait(WaitFor<T>::make(std::forward<T>(awaited))) {
        wait.parent = &frame;
    }

    W wait;

    void await_suspend(std::coroutine_handle<>) noexcept {
        auto& frame = static_cast<Frame&>(*wait.parent);
        frame.child = &wait;
        frame.progress = Progress::waiting;
        wait.link();
        using Results = ResultsOf<std::remove_reference_t<W>>;
        if constexpr (Results::any) {
            if (frame.recorded) [[unlikely]]
                note_results(frame, Results::type);
        }
    }

    typename std::remove_reference_t<W>::Result await_resume() {
        if (wait.progress == Progress::failed) [[unlikely]]
            throw_stored_exception();
        return wait.result();
    }
};

/// What the promises of states and tasks share.
struct Promise : Frame {
    template <class... Parameters>
    explicit Promise(NodeKind frame_kind, const Parameters&... parameters) noexcept
        : Frame(frame_kind) {
        if (register_frame(*this)) [[unlikely]] {
            const volatile void* const addresses[] = {object_address(parameters)..., nullptr};
            note_parameters(*this, parameter_types<Parameters...>, addresses);
        }
    }

    static void* operator new(std::size_t size) { return allocate_frame(padded_frame_size(size)); }
    static void operator delete(void* block) noexcept { deallocate_frame(block); }

    gcc12::Start<Frame> initial_suspend() noexcept { return gcc12::Start<Frame>{*this}; }
    std::suspend_always final_suspend() noexcept { return {}; }

    void unhandled_exception() noexcept {
        progress = Progress::threw;
        store_current_exception(*this);
    }

    template <class T>
    auto await_transform(T&& awaited, int at = __builtin_LINE()) {
        line = at;
        if constexpr (!Awaitable<T>) {
            reject<T>();
            return std::suspend_never{};
        } else if constexpr (std::is_base_of_v<Wait, T>) {
            if (awaited.used())
                refuse_used_wait();
            awaited.parent = this;
            return Awaiter<T&>{awaited};
        } else {
            return Awaiter<WaitOf<T>>{*this, std::forward<T>(awaited)};
        }
    }

    template <class T>
    std::suspend_always yield_value(T&& next, int at = __builtin_LINE()) noexcept {
        line = at;
        if constexpr (std::is_same_v<T, State> || std::is_same_v<T, Exit>) {
            child = Access::release(next);
            progress = std::is_same_v<T, Exit> ? Progress::exited : Progress::yielded;
        } else {
            static_assert(always_false<T>,
                          "costate: co_yield takes the next state, as in co_yield idle(hero). Use "
                          "std::move for a named State, and co_await for a Task or a wait");
        }
        return {};
    }

protected:
    FramePtr own(const char* in_function, std::source_location in_source, int at) noexcept {
        function = in_function;
        source = in_source;
        line = at;
        return FramePtr{*this};
    }

private:
    template <class T>
    static void reject() noexcept {
        using Plain = std::remove_cvref_t<T>;
        if constexpr (std::is_arithmetic_v<Plain>) {
            static_assert(always_false<T>,
                          "costate: a number has no unit. Await a duration, as in co_await 500ms "
                          "or co_await std::chrono::duration<float>{seconds}, or frames(n)");
        } else if constexpr (Awaitable<Plain>) {
            static_assert(always_false<T>,
                          "costate: a wait, Task or State is used once. Await it where it is "
                          "made, or write co_await std::move(name)");
        } else {
            static_assert(always_false<T>,
                          "costate: co_await takes a duration, a wait, a Task, a State, or a named "
                          "Signal, Mailbox or Resumable. To wait for anything else, poll it with "
                          "until(...) or have it send a Signal");
        }
    }
};

/// Awaits the frame of a `Task` or `State`.
struct OwningCall : Call {
    explicit OwningCall(FramePtr&& owned) noexcept : unlinked(std::move(owned)) {}

    void link() noexcept {
        frame = unlinked.release();
        if (frame)
            frame->parent = this;
    }

    FramePtr unlinked;
};

} // namespace detail
} // namespace costate
