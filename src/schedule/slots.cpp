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

void Slots::add(Record& record) noexcept {
    record.slot = static_cast<std::uint32_t>(size_);
    page(size_ / page_size).records[size_ % page_size] = &record;
    ++size_;
    ++live_;
}

void Slots::remove(Record& record) noexcept {
    page(record.slot / page_size).records[record.slot % page_size] = nullptr;
    record.slot = Record::no_slot;
    --live_;
}

void Slots::set_lanes(Record& record, unsigned lanes) noexcept {
    for (const Lane lane : standing_lanes) {
        const bool wanted = (lanes & bit_of(lane)) != 0;
        if (wanted != is_in(record, lane))
            wanted ? join(lane, record.slot) : leave(lane, record.slot);
    }
    record.lanes = lanes & 7U;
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
            if (Record* record = (*this)[slot])
                visit(*record, new_slot++);
        }
    };
    for_each_machine([&](Record& record, std::uint32_t new_slot) {
        for (const Lane lane : polled_lanes) {
            if (is_in(record, lane))
                poll(arena, lane, new_slot);
        }
    });
    for_each_machine([](Record& record, std::uint32_t new_slot) { record.slot = new_slot; });
}

void Slots::close_gaps() noexcept {
    for (std::size_t slot = 0; slot < size_; ++slot) {
        Page& from = page(slot / page_size);
        Record* record = std::exchange(from.records[slot % page_size], nullptr);
        if (!record)
            continue;
        Page& to = page(record->slot / page_size);
        to.records[record->slot % page_size] = record;
        for (const Lane lane : standing_lanes) {
            if (!is_in(*record, lane))
                continue;
            leave(lane, slot);
            join(lane, record->slot);
            if (lane != tween_lane)
                to.polls[lane][record->slot % page_size] = from.polls[lane][slot % page_size];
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
