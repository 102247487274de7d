#include "schedule/slots.hpp"

#include <algorithm>
#include <bit>

namespace costate::detail {
namespace {

constexpr std::uint64_t bit(std::size_t index) noexcept {
    return std::uint64_t{1} << (index % 64);
}

constexpr std::array standing_lanes{check_lane, update_lane, tween_lane};
constexpr std::array polled_lanes{check_lane, update_lane};

} // namespace

void Slots::make_room(Arena& arena) {
    if (size_ < pages_.size() * page_size)
        return;
    if (pages_.size() == summary_.size() * 64)
        summary_.push_back(arena, {});
    pages_.make_room(arena);
    pages_.push_back(arena, &make_in<Page>(arena));
}

void Slots::add(MachineData& machine) noexcept {
    machine.slot = static_cast<std::uint32_t>(size_);
    page(size_ / page_size).records[size_ % page_size] = &machine;
    ++size_;
    ++live_;
}

void Slots::remove(MachineData& machine) noexcept {
    page(machine.slot / page_size).records[machine.slot % page_size] = nullptr;
    machine.slot = MachineData::no_slot;
    --live_;
}

void Slots::set_lanes(MachineData& machine, unsigned lanes) noexcept {
    for (const Lane lane : standing_lanes) {
        const bool wanted = (lanes & bit_of(lane)) != 0;
        if (wanted != is_in(machine, lane))
            wanted ? join(lane, machine.slot) : leave(lane, machine.slot);
    }
    machine.lanes = lanes & 7U;
}

void Slots::join(Lane lane, std::size_t slot) noexcept {
    const std::size_t index = slot / page_size;
    std::uint64_t& bits = page(index).bits[lane];
    if (bits == 0) {
        summary_[index / 64][lane] |= bit(index);
        ++pages_in_lane_[lane];
    }
    bits |= bit(slot);
}

void Slots::leave(Lane lane, std::size_t slot) noexcept {
    const std::size_t index = slot / page_size;
    std::uint64_t& bits = page(index).bits[lane];
    bits &= ~bit(slot);
    if (bits == 0) {
        summary_[index / 64][lane] &= ~bit(index);
        --pages_in_lane_[lane];
    }
}

std::size_t Slots::next_page(Lane lane, std::size_t index) const noexcept {
    if (pages_in_lane_[lane] == 0)
        return no_page;
    std::uint64_t wanted = ~(bit(index) - 1);
    for (std::size_t word = index / 64; word < summary_.size(); ++word) {
        if (const std::uint64_t bits = summary_[word][lane] & wanted)
            return word * 64 + static_cast<std::size_t>(std::countr_zero(bits));
        wanted = ~std::uint64_t{0};
    }
    return no_page;
}

void Slots::renumber(Arena& arena) {
    const auto for_each_machine = [this](auto visit) {
        std::uint32_t new_slot = 0;
        for (std::size_t slot = 0; slot < size_; ++slot) {
            if (MachineData* machine = (*this)[slot])
                visit(*machine, new_slot++);
        }
    };
    for_each_machine([&](MachineData& machine, std::uint32_t new_slot) {
        for (const Lane lane : polled_lanes) {
            if (is_in(machine, lane))
                poll(arena, lane, new_slot);
        }
    });
    for_each_machine([](MachineData& machine, std::uint32_t new_slot) { machine.slot = new_slot; });
}

void Slots::close_gaps() noexcept {
    for (std::size_t slot = 0; slot < size_; ++slot) {
        Page& from = page(slot / page_size);
        MachineData* machine = std::exchange(from.records[slot % page_size], nullptr);
        if (!machine)
            continue;
        Page& to = page(machine->slot / page_size);
        to.records[machine->slot % page_size] = machine;
        for (const Lane lane : standing_lanes) {
            if (!is_in(*machine, lane))
                continue;
            leave(lane, slot);
            join(lane, machine->slot);
            if (lane != tween_lane)
                to.polls[lane][machine->slot % page_size] = from.polls[lane][slot % page_size];
        }
    }
    size_ = live_;
    drop_pages_from((size_ + page_size - 1) / page_size);
}

void Slots::drop_pages_from(std::size_t index) noexcept {
    std::for_each(pages_.begin() + index, pages_.end(), [](Page* dropped) {
        for (Poll* polls : dropped->polls) {
            if (polls)
                Arena::deallocate(polls);
        }
        Arena::deallocate(dropped);
    });
    pages_.resize(index);
    summary_.resize((index + 63) / 64);
}

void Slots::reset() noexcept {
    drop_pages_from(0);
    pages_.reset();
    summary_.reset();
    *this = {};
}

} // namespace costate::detail
