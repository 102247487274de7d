#pragma once

#include "array.hpp"
#include "slots.hpp"

#include <cstdint>

namespace costate::detail {

/// Each machine's earliest deadline, in order of time and then of spawning.
/// Changing one leaves its old entry behind, to be dropped when it is met.
class Alarms {
public:
    /// `forever` clears it, and cannot fail.
    void set(Arena& arena, const Slots& slots, Record& record, Duration time);

    /// No machine is due before this.
    [[nodiscard]] Duration earliest() const noexcept {
        return heap_.empty() ? forever : heap_[0].time;
    }

    /// Takes the earliest entry. Gives its machine, with its alarm cleared, or null if it is stale.
    Record* pop(const Slots& slots) noexcept;

    /// Starts loading the machines that are due by `time`, so that their cache misses overlap.
    void prefetch_due(const Slots& slots, Duration time) const noexcept;

    /// Drops stale entries, and takes each machine's slot anew.
    void tidy(const Slots& slots) noexcept;

    void reset() noexcept { heap_.reset(); }

private:
    struct Entry {
        Duration time;
        std::uint32_t slot;
        std::uint32_t ticket;

        bool operator<(const Entry& other) const noexcept {
            return time != other.time ? time < other.time : slot < other.slot;
        }
    };

    static constexpr std::size_t arity = 4;

    static Record* machine_of(const Slots& slots, const Entry& entry) noexcept;
    void rise(std::size_t hole, Entry entry) noexcept;
    void sink(std::size_t hole, Entry entry) noexcept;

    Array<Entry> heap_;
    std::size_t live_ = 0;
};

} // namespace costate::detail
