#pragma once

#include <costate/detail/handle.hpp>
#include <costate/detail/link.hpp>
#include <costate/detail/node.hpp>
#include <costate/detail/owned.hpp>
#include <costate/detail/value_type.hpp>
#include <costate/duration.hpp>

#include <utility>

namespace costate {
namespace detail {

/// Says where a started `Stopwatch` stands, so that a save can tell if it lacks one.
struct StopwatchPlace {
    const void* address = nullptr;
    Links<StopwatchPlace> links;
};

/// Null if `machine` is, or if memory has run out.
StopwatchPlace* place_stopwatch(const MachineData* machine, const void* address) noexcept;
void drop(StopwatchPlace& place) noexcept;

} // namespace detail

/// Measures a machine's time. It may outlive the state that started it, as a cooldown does.
class Stopwatch {
public:
    /// A stopwatch that was never started. It reads `Duration::max()`, so a cooldown is ready at
    /// first.
    Stopwatch() noexcept = default;

    Stopwatch(const Stopwatch& other) noexcept
        : Stopwatch(detail::share(other.machine_.get()), other.start_) {}
    Stopwatch& operator=(const Stopwatch& other) noexcept { return *this = Stopwatch{other}; }
    Stopwatch(Stopwatch&& other) noexcept { *this = std::move(other); }

    Stopwatch& operator=(Stopwatch&& other) noexcept {
        machine_ = std::move(other.machine_);
        start_ = other.start_;
        place_ = std::move(other.place_);
        if (place_.get())
            place_->address = this;
        return *this;
    }

    ~Stopwatch() = default;

    /// How much of the machine's time has passed since the start. It follows the machine's speed,
    /// stops while the machine is paused or held, and keeps running while a state is frozen. Once
    /// the machine is destroyed, it goes on in the time of its group, or else of the scheduler.
    [[nodiscard]] Duration elapsed() const noexcept;

private:
    friend detail::Access;
    Stopwatch(detail::MachineData* shared, Duration start) noexcept
        : machine_(shared), start_(start), place_(detail::place_stopwatch(shared, this)) {}
    [[nodiscard]] detail::MachineData* target() const noexcept { return machine_.get(); }

    detail::Handle<detail::MachineData, detail::ValueKind::stopwatch> machine_;
    Duration start_{};
    detail::Owned<detail::StopwatchPlace> place_;
};

namespace detail {

template <>
struct ValueTraits<Stopwatch> : TraitsOf<ValueKind::stopwatch> {};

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
