#include "alarms.hpp"

#include <algorithm>

namespace costate::detail {

void Alarms::set(Arena& arena, const Slots& slots, Record& record, Duration time) {
    if (record.alarm != forever) {
        record.alarm = forever;
        ++record.ticket;
        --live_;
    }
    if (time == forever)
        return;

    if (heap_.full() && heap_.size() > 2 * live_)
        tidy(slots);
    const Entry entry{time, record.slot, record.ticket};
    heap_.push_back(arena, entry);
    rise(heap_.size() - 1, entry);
    record.alarm = time;
    ++live_;
}

Record* Alarms::pop(const Slots& slots) noexcept {
    Record* record = machine_of(slots, heap_[0]);
    const Entry last = heap_[heap_.size() - 1];
    heap_.truncate(heap_.size() - 1);
    if (!heap_.empty())
        sink(0, last);
    if (record) {
        record->alarm = forever;
        --live_;
    }
    return record;
}

void Alarms::prefetch_due(const Slots& slots, Duration time) const noexcept {
    if (earliest() > time)
        return;
    // The due entries are the top of the heap. More than these would not stay in the cache.
    std::array<std::uint32_t, 2048> due; // NOLINT(cppcoreguidelines-pro-type-member-init)
    std::size_t count = 1;
    due[0] = 0;
    for (std::size_t i = 0; i < count && count + arity <= due.size(); ++i) {
        const std::size_t first = due[i] * arity + 1;
        for (std::size_t child = first; child < std::min(first + arity, heap_.size()); ++child) {
            due[count] = static_cast<std::uint32_t>(child);
            count += heap_[child].time <= time ? 1U : 0U;
        }
    }
    for (std::size_t i = 0; i < count; ++i) {
        if (const Record* record = slots[heap_[due[i]].slot])
            prefetch(record, 2 * sizeof(Record));
    }
    for (std::size_t i = 0; i < count; ++i) {
        if (const Record* record = slots[heap_[due[i]].slot]; record && record->root)
            prefetch(reinterpret_cast<const char*>(record->root) - 24, 256);
    }
}

void Alarms::tidy(const Slots& slots) noexcept {
    std::size_t kept = 0;
    for (const Entry entry : heap_) {
        if (const Record* record = machine_of(slots, entry))
            rise(kept++, {entry.time, record->slot, entry.ticket});
    }
    heap_.truncate(kept);
}

Record* Alarms::machine_of(const Slots& slots, const Entry& entry) noexcept {
    Record* record = slots[entry.slot];
    return record && record->ticket == entry.ticket ? record : nullptr;
}

void Alarms::rise(std::size_t hole, Entry entry) noexcept {
    while (hole > 0 && entry < heap_[(hole - 1) / arity]) {
        heap_[hole] = heap_[(hole - 1) / arity];
        hole = (hole - 1) / arity;
    }
    heap_[hole] = entry;
}

void Alarms::sink(std::size_t hole, Entry entry) noexcept {
    for (std::size_t first = hole * arity + 1; first < heap_.size(); first = hole * arity + 1) {
        const Entry* least =
            std::min_element(&heap_[first], heap_.begin() + std::min(first + arity, heap_.size()));
        if (!(*least < entry))
            break;
        heap_[hole] = *least;
        hole = static_cast<std::size_t>(least - heap_.begin());
    }
    heap_[hole] = entry;
}

} // namespace costate::detail
