#pragma once

#include "machine/machine_data.hpp"
#include "memory/array.hpp"

#include <costate/detail/wait_for.hpp>

#include <array>
#include <cstdint>
#include <span>

namespace costate::detail {

/// When a waiting timer ends, in the scheduler's time.
struct Alarm {
    Duration time;
    /// A copy of the machine's id, so that breaking a tie need not read the machine.
    std::uint64_t id;
    MachineData* machine;
    Timer* timer;
};

/// All alarms, in order of time, then of spawning, then of arguments.
///
/// A heap gives that order. In a crowd it would not fit the cache, so alarms of the next few
/// seconds go in a wheel of buckets instead, each of which is sorted when its time comes. Each
/// timer knows where its alarm is, so one that is cancelled leaves no trace.
class Alarms {
public:
    void add(Arena& arena, const Alarm& alarm);
    void remove(AlarmPlace place) noexcept;

    /// The first alarm, if it is not after `time`.
    [[nodiscard]] const Alarm* first_until(Duration time) noexcept {
        if (sorted_.empty() && turned_ < bucket_of(time))
            turn_to(time);
        const Alarm* first = sorted_.empty() ? nullptr : sorted_.data();
        if (!heap_.empty() && heap_[0].time <= time && (!first || rings_before(heap_[0], *first)))
            return &heap_[0];
        return first && first->time <= time ? first : nullptr;
    }

    [[nodiscard]] const Alarm& operator[](AlarmPlace place) const noexcept {
        return (place.list == in_heap ? heap_ : (*wheel_)[place.list])[place.index];
    }

    void reset() noexcept;

private:
    /// Each bucket of the wheel is 17 ms wide.
    static constexpr std::uint16_t buckets = 256;
    static constexpr std::uint16_t in_heap = buckets;
    using Wheel = std::array<Array<Alarm>, buckets>;
    static constexpr std::int64_t bucket_of(Duration time) noexcept { return time.count() >> 24; }

    /// With fewer alarms than this, the heap alone is as fast.
    static constexpr std::size_t crowd = 512;
    static constexpr std::size_t arity = 4;

    static bool wins_tie(const Alarm& a, const Alarm& b) noexcept;
    static bool rings_before(const Alarm& a, const Alarm& b) noexcept {
        if (a.time == b.time) [[unlikely]]
            return wins_tie(a, b);
        return a.time < b.time;
    }

    [[nodiscard]] Array<Alarm>& turned_bucket() const noexcept {
        return (*wheel_)[static_cast<std::size_t>(turned_) % buckets];
    }
    void turn_to(Duration time) noexcept;
    void drop_first_sorted() noexcept;
    void place_in_heap(std::size_t index, const Alarm& alarm) noexcept;
    void sift_up(std::size_t hole, const Alarm& alarm) noexcept;
    void remove_from_heap(std::size_t hole) noexcept;

    Array<Alarm> heap_;
    Wheel* wheel_ = nullptr;
    /// The last bucket to have been sorted, and its alarms that are still to ring. A removed alarm
    /// stays in `sorted_` with a null timer, but is never the first there.
    std::int64_t turned_ = 0;
    std::span<Alarm> sorted_;
    std::size_t in_wheel_ = 0;
};

} // namespace costate::detail
