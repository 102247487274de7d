#pragma once

#include "machine/machine_data.hpp"
#include "memory/array.hpp"

#include <costate/detail/wait_for.hpp>

#include <array>
#include <cstdint>

namespace costate::detail {

/// When a waiting timer ends, in the scheduler's time.
struct Alarm {
    Duration time;
    /// The machine's, so that ordering a tie need not touch it.
    std::uint64_t id;
    MachineData* machine;
    Timer* timer;
};

/// All alarms, in order of time, then of spawning, then of arguments.
///
/// A heap gives that order. In a crowd it would not fit the cache, so alarms of the next few
/// seconds first wait unsorted in a wheel of buckets, and enter the heap in the tick that reaches
/// their bucket. Each timer knows where its alarm is, so one that is cancelled leaves no trace.
class Alarms {
public:
    void add(Arena& arena, const Alarm& alarm);
    /// Does nothing if the timer has no alarm.
    void remove(Timer& timer) noexcept;

    /// Sorts the alarms up to `time`. If it runs out of memory, none is lost.
    void turn_to(Arena& arena, Duration time);

    /// The first alarm, if it is not after `time`, which is not after that of `turn_to`.
    [[nodiscard]] const Alarm* first_until(Duration time) const noexcept {
        return !heap_.empty() && heap_[0].time <= time ? &heap_[0] : nullptr;
    }

    [[nodiscard]] const Alarm& operator[](AlarmPlace place) const noexcept {
        return (place.list == in_heap ? heap_ : (*wheel_)[place.list])[place.index];
    }

    void reset() noexcept;

private:
    /// Each is 17 ms wide.
    static constexpr std::uint16_t buckets = 256;
    static constexpr std::uint16_t in_heap = buckets;
    using Wheel = std::array<Array<Alarm>, buckets>;
    static constexpr std::int64_t bucket_of(Duration time) noexcept { return time.count() >> 24; }

    /// With fewer alarms than this, the heap alone is as fast.
    static constexpr std::size_t crowd = 512;
    static constexpr std::size_t arity = 4;

    void move_to_heap(Arena& arena, Array<Alarm>& bucket);
    void place_in_heap(std::size_t index, const Alarm& alarm) noexcept;
    void sift_up(std::size_t hole, const Alarm& alarm) noexcept;
    void remove_from_heap(std::size_t hole) noexcept;

    Array<Alarm> heap_;
    Wheel* wheel_ = nullptr;
    /// The last bucket to have entered the heap.
    std::int64_t turned_ = 0;
    std::size_t in_wheel_ = 0;
};

} // namespace costate::detail
