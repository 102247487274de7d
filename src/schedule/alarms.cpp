#include "schedule/alarms.hpp"

#include "base/prefetch.hpp"

#include <algorithm>
#include <span>

namespace costate::detail {

void Alarms::set(Arena& arena, const Slots& slots, MachineData& machine, Duration time) {
    if (machine.alarm != endless) {
        machine.alarm = endless;
        ++machine.ticket;
        --live_;
    }
    if (time == endless)
        return;

    if (heap_.size() + in_wheel_ > 2 * live_ + line_.size()) [[unlikely]]
        tidy(slots);

    const Entry entry{time, machine.slot, machine.ticket};
    const std::int64_t ahead = bucket_of(time) - turned_;
    if (live_ >= crowd && ahead > 0 && ahead <= buckets) {
        add_to_wheel(arena, entry);
    } else {
        heap_.make_room(arena);
        push(entry);
    }
    machine.alarm = time;
    ++live_;
}

void Alarms::turn_to(Arena& arena, Duration time) {
    for (; in_wheel_ > 0 && turned_ < bucket_of(time); ++turned_)
        move_to_heap(arena, bucket(turned_ + 1));
    turned_ = std::max(turned_, bucket_of(time));
    due_ = time;
}

MachineData* Alarms::pop(const Slots& slots) noexcept {
    MachineData* machine = machine_of(slots, heap_goes_first() ? pop_heap() : line_[next_++]);
    if (machine) {
        machine->alarm = endless;
        --live_;
    }
    return machine;
}

void Alarms::tidy(const Slots& slots) noexcept {
    for (std::int64_t number = 0; number < buckets && in_wheel_ > 0; ++number)
        tidy_bucket(slots, bucket(number));
    const std::span<const Entry> entries{heap_.begin(), heap_.size()};
    heap_.resize(0);
    for (const Entry entry : entries) {
        if (const MachineData* machine = machine_of(slots, entry))
            push({entry.time, machine->slot, entry.ticket});
    }
}

void Alarms::reset() noexcept {
    if (wheel_) {
        std::ranges::for_each(*wheel_, free_all);
        Arena::deallocate(wheel_);
    }
    heap_.reset();
    *this = {};
}

MachineData* Alarms::machine_of(const Slots& slots, const Entry& entry) noexcept {
    MachineData* machine = slots[entry.slot];
    return machine && machine->ticket == entry.ticket ? machine : nullptr;
}

// Waking a machine is four cache misses in a row. In these loops, those of many overlap.
void Alarms::line_up(const Slots& slots) noexcept {
    next_ = 0;
    lined_up_ = 0;
    while (lined_up_ < line_.size() && !heap_.empty() && heap_[0].time <= due_) {
        line_[lined_up_] = pop_heap();
        slots.prefetch_slot(line_[lined_up_++].slot);
    }
    const std::span entries = std::span{line_}.first(lined_up_);
    for (const Entry& entry : entries)
        prefetch(slots[entry.slot], 2 * sizeof(MachineData));
    for (const Entry& entry : entries) {
        if (const MachineData* machine = slots[entry.slot]; machine && machine->root)
            prefetch_frame(*machine->root);
    }
    for (const Entry& entry : entries) {
        if (const MachineData* machine = slots[entry.slot]; machine && machine->root)
            prefetch(machine->root->subject, 128);
    }
}

Alarms::Batch*& Alarms::bucket(std::int64_t number) const noexcept {
    return (*wheel_)[static_cast<std::size_t>(number) % wheel_->size()];
}

void Alarms::add_to_wheel(Arena& arena, const Entry& entry) {
    if (!wheel_)
        wheel_ = &make_in<Wheel>(arena);
    Batch*& batch = bucket(bucket_of(entry.time));
    if (!batch || batch->size == batch->entries.size()) {
        auto& fresh = make_in<Batch>(arena);
        fresh.next = std::exchange(batch, &fresh);
    }
    batch->entries[batch->size++] = entry;
    ++in_wheel_;
}

void Alarms::move_to_heap(Arena& arena, Batch*& batches) {
    while (Batch* batch = batches) {
        prefetch(batch->next, sizeof(Batch));
        while (heap_.size() + batch->size > heap_.capacity())
            heap_.grow(arena);
        for (const Entry& entry : std::span{batch->entries}.first(batch->size))
            push(entry);
        in_wheel_ -= batch->size;
        batches = batch->next;
        Arena::deallocate(batch);
    }
}

// The live entries move up into the first batches, so this needs no memory.
void Alarms::tidy_bucket(const Slots& slots, Batch*& batches) noexcept {
    Batch** unfilled = &batches;
    Batch* filling = nullptr;
    for (Batch* batch = batches; batch; batch = batch->next) {
        for (const Entry entry : std::span{batch->entries}.first(batch->size)) {
            const MachineData* machine = machine_of(slots, entry);
            if (!machine) {
                --in_wheel_;
                continue;
            }
            if (!filling || filling->size == filling->entries.size()) {
                filling = *unfilled;
                filling->size = 0;
                unfilled = &filling->next;
            }
            filling->entries[filling->size++] = {entry.time, machine->slot, entry.ticket};
        }
    }
    free_all(*unfilled);
}

void Alarms::free_all(Batch*& batches) noexcept {
    while (batches)
        Arena::deallocate(std::exchange(batches, batches->next));
}

void Alarms::push(Entry entry) noexcept {
    std::size_t hole = heap_.size();
    heap_.resize(hole + 1);
    while (hole > 0 && entry < heap_[(hole - 1) / arity]) {
        heap_[hole] = heap_[(hole - 1) / arity];
        hole = (hole - 1) / arity;
    }
    heap_[hole] = entry;
}

Alarms::Entry Alarms::pop_heap() noexcept {
    const Entry top = heap_[0];
    const std::size_t last = heap_.size() - 1;
    const Entry entry = heap_[last];
    std::size_t hole = 0;
    const auto earlier = [&](std::size_t a, std::size_t b) {
        b = std::min(b, last);
        return a + (b - a) * static_cast<std::size_t>(heap_[b] < heap_[a]);
    };
    for (std::size_t first = hole * arity + 1; first <= last; first = hole * arity + 1) {
        const std::size_t least =
            earlier(earlier(first, first + 1), earlier(std::min(first + 2, last), first + 3));
        if (!(heap_[least] < entry))
            break;
        heap_[hole] = heap_[least];
        hole = least;
    }
    heap_[hole] = entry;
    heap_.resize(last);
    return top;
}

} // namespace costate::detail
