#pragma once

#include <costate/detail/handle.hpp>
#include <costate/detail/node.hpp>
#include <costate/duration.hpp>

#include <utility>

namespace costate {

/// Measures a machine's time. It may outlive the state that started it, as a cooldown does.
class Stopwatch {
public:
    /// One that was never started: it reads `Duration::max()`, so a cooldown begins ready.
    Stopwatch() noexcept = default;

    Stopwatch(const Stopwatch& other) noexcept
        : Stopwatch(detail::share(other.machine_.get()), other.start_) {}
    Stopwatch& operator=(const Stopwatch& other) noexcept { return *this = Stopwatch{other}; }
    Stopwatch(Stopwatch&&) noexcept = default;
    Stopwatch& operator=(Stopwatch&&) noexcept = default;
    ~Stopwatch() = default;

    /// The machine's time since the start: scaled by its speed, and still while it is paused or
    /// once it is destroyed.
    [[nodiscard]] Duration elapsed() const noexcept;

private:
    friend detail::Access;
    Stopwatch(detail::MachineData* shared, Duration start) noexcept
        : machine_(shared), start_(start) {}

    detail::Handle<detail::MachineData, detail::HandleKind::stopwatch> machine_;
    Duration start_{};
};

namespace detail {

struct [[nodiscard]] StartStopwatch : Wait {
    using Result = Stopwatch;

    StartStopwatch() noexcept : Wait(WaitKind::stopwatch) {}
    Stopwatch result() noexcept { return std::move(started); }

    Stopwatch started;
};

} // namespace detail

/// Ends at once, and gives a `Stopwatch` started now.
inline detail::StartStopwatch stopwatch() noexcept {
    return {};
}

} // namespace costate
