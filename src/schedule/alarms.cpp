#include "schedule/alarms.hpp"

#include "base/prefetch.hpp"
#include "machine/frames.hpp"
#include "machine/tree.hpp"

#include <algorithm>

namespace costate::detail {

bool Alarms::wins_tie(const Alarm& a, const Alarm& b) noexcept {
    if (a.id != b.id)
        return a.id < b.id;
    // A scaled clock can round two of its own instants to one of the scheduler's.
    return a.timer->end != b.timer->end ? a.timer->end < b.timer->end : follows(*b.timer, *a.timer);
}

void Alarms::add(Arena& arena, const Alarm& alarm) {
    const std::int64_t ahead = bucket_of(alarm.time) - turned_;
    if (heap_.size() + in_wheel_ < crowd || ahead <= 0 || ahead >= buckets) {
        heap_.push_back(arena, alarm);
        return sift_up(heap_.size() - 1, alarm);
    }

    if (!wheel_)
        wheel_ = &make_in<Wheel>(arena);
    const auto list = static_cast<std::uint16_t>(bucket_of(alarm.time) % buckets);
    Array<Alarm>& bucket = (*wheel_)[list];
    bucket.push_back(arena, alarm);
    alarm.timer->alarm = {static_cast<std::uint32_t>(bucket.size() - 1), list};
    ++in_wheel_;
}

void Alarms::remove(AlarmPlace place) noexcept {
    if (place.list == in_heap) {
        remove_from_heap(place.index);
        return heap_.shrink_towards(heap_.size());
    }
    --in_wheel_;
    Array<Alarm>& bucket = (*wheel_)[place.list];
    if (&bucket == &turned_bucket()) {
        bucket[place.index].timer = nullptr;
        while (!sorted_.empty() && !sorted_.front().timer)
            drop_first_sorted();
        return;
    }
    const Alarm& last = bucket[bucket.size() - 1];
    last.timer->alarm = place;
    bucket[place.index] = last;
    bucket.resize(bucket.size() - 1);
    bucket.shrink_towards(bucket.size());
}

/// Turns the wheel to its next bucket that has alarms, but not past `time`.
void Alarms::turn_to(Duration time) noexcept {
    while (in_wheel_ > 0 && sorted_.empty() && turned_ < bucket_of(time)) {
        ++turned_;
        sorted_ = {turned_bucket().begin(), turned_bucket().size()};
    }
    if (sorted_.empty())
        turned_ = bucket_of(time);
    std::ranges::sort(sorted_, [](const Alarm& a, const Alarm& b) { return rings_before(a, b); });
    for (std::uint32_t index = 0; const Alarm& alarm : sorted_)
        alarm.timer->alarm.index = index++;
}

// Waking a machine is several cache misses in a row, so those of the next few start here.
inline void Alarms::drop_first_sorted() noexcept {
    constexpr std::size_t later_on = 6;
    constexpr std::size_t soon = 3;
    sorted_ = sorted_.subspan(1);
    if (sorted_.empty())
        return turned_bucket().reset();
    if (sorted_.size() > later_on && sorted_[later_on].timer) {
        prefetch(sorted_[later_on].machine, sizeof(MachineData) + 16);
        prefetch_frame_around(sorted_[later_on].timer);
    }
    if (sorted_.size() > soon && sorted_[soon].timer) {
        prefetch(sorted_[soon].machine->page);
        prefetch_subject(frame_at(*sorted_[soon].timer));
    }
}

void Alarms::reset() noexcept {
    if (wheel_) {
        std::ranges::for_each(*wheel_, &Array<Alarm>::reset);
        Arena::deallocate(wheel_);
    }
    heap_.reset();
    *this = {};
}

inline void Alarms::place_in_heap(std::size_t index, const Alarm& alarm) noexcept {
    heap_[index] = alarm;
    alarm.timer->alarm = {static_cast<std::uint32_t>(index), in_heap};
}

inline void Alarms::sift_up(std::size_t hole, const Alarm& alarm) noexcept {
    for (; hole > 0 && rings_before(alarm, heap_[(hole - 1) / arity]); hole = (hole - 1) / arity)
        place_in_heap(hole, heap_[(hole - 1) / arity]);
    place_in_heap(hole, alarm);
}

// The hole sinks to the bottom, since the last alarm, which fills it, most likely belongs there.
void Alarms::remove_from_heap(std::size_t hole) noexcept {
    const std::size_t size = heap_.size() - 1;
    const Alarm last = heap_[size];
    heap_.resize(size);
    if (hole == size)
        return;
    // Without branches, which would be mispredicted half of the time.
    const auto earlier = [&](std::size_t a, std::size_t b) {
        return a + (b - a) * static_cast<std::size_t>(rings_before(heap_[b], heap_[a]));
    };
    for (std::size_t first = hole * arity + 1; first < size; first = hole * arity + 1) {
        std::size_t least = first;
        if (first + arity <= size) {
            least = earlier(earlier(first, first + 1), earlier(first + 2, first + 3));
        } else {
            for (std::size_t other = first + 1; other < size; ++other)
                least = earlier(least, other);
        }
        place_in_heap(hole, heap_[least]);
        hole = least;
    }
    sift_up(hole, last);
}

} // namespace costate::detail
