#pragma once

#include "memory/array.hpp"
#include "schedule/slots.hpp"

#include <array>
#include <cstdint>

namespace costate::detail {

/// Each machine's earliest deadline, in order of time and then of spawning.
///
/// A heap gives that order. In a crowd it would not fit the cache, so deadlines of the next few
/// seconds first wait unsorted in a wheel of buckets, and enter the heap in the tick that reaches
/// their bucket. Changing a deadline leaves its old entry behind, to be dropped when it is met.
class Alarms {
public:
    /// `endless` clears it, and cannot fail.
    void set(Arena& arena, const Slots& slots, MachineData& machine, Duration time);

    /// Makes the deadlines up to `time` due. All of them are to be taken before the next turn.
    /// If it runs out of memory, none has become due.
    void turn_to(Arena& arena, Duration time);

    /// The earliest deadline that is due, or `endless`.
    [[nodiscard]] Duration earliest(const Slots& slots) noexcept {
        if (next_ == lined_up_ && !heap_.empty() && heap_[0].time <= due_)
            line_up(slots);
        return next_ == lined_up_ ? endless : heap_goes_first() ? heap_[0].time : line_[next_].time;
    }

    /// Takes that entry. Gives its machine, with its alarm cleared, or null if it is stale.
    MachineData* pop(const Slots& slots) noexcept;

    /// Drops stale entries, and takes each machine's slot anew.
    void tidy(const Slots& slots) noexcept;

    void reset() noexcept;

private:
    struct Entry {
        Duration time;
        std::uint32_t slot;
        std::uint32_t ticket;

        // Without branches, which would be mispredicted half of the time.
        bool operator<(const Entry& other) const noexcept {
            return time.count() < other.time.count() + (slot < other.slot ? 1 : 0);
        }
    };

    /// A part of a bucket.
    struct Batch {
        Batch* next;
        std::size_t size;
        std::array<Entry, 31> entries;
    };

    /// Each is 17 ms wide.
    static constexpr std::int64_t buckets = 256;
    using Wheel = std::array<Batch*, buckets>;
    static constexpr std::int64_t bucket_of(Duration time) noexcept { return time.count() >> 24; }

    /// With fewer entries than this, the heap alone is as fast.
    static constexpr std::size_t crowd = 512;
    static constexpr std::size_t arity = 4;

    static MachineData* machine_of(const Slots& slots, const Entry& entry) noexcept;
    void line_up(const Slots& slots) noexcept;
    [[nodiscard]] bool heap_goes_first() const noexcept {
        return !heap_.empty() && heap_[0] < line_[next_];
    }
    Batch*& bucket(std::int64_t number) const noexcept;
    void add_to_wheel(Arena& arena, const Entry& entry);
    void move_to_heap(Arena& arena, Batch*& batches);
    void tidy_bucket(const Slots& slots, Batch*& batches) noexcept;
    static void free_all(Batch*& batches) noexcept;
    void push(Entry entry) noexcept;
    Entry pop_heap() noexcept;

    Array<Entry> heap_;
    /// The next few due entries, taken from the heap early so that their machines can be
    /// prefetched.
    /// With more at a time, the processor drops prefetches.
    std::array<Entry, 8> line_{};
    std::size_t next_ = 0;
    std::size_t lined_up_ = 0;
    Duration due_{};
    Wheel* wheel_ = nullptr;
    /// The last bucket to have entered the heap.
    std::int64_t turned_ = 0;
    std::size_t in_wheel_ = 0;
    std::size_t live_ = 0;
};

} // namespace costate::detail
