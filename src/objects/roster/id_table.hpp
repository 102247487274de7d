#pragma once

#include "memory/array.hpp"

#include <costate/detail/roster_index.hpp>

#include <algorithm>
#include <bit>
#include <cstdint>

namespace costate::detail {

/// A roster's entries in the order of their ids, with a hash table of their places.
class IdTable {
public:
    [[nodiscard]] const Array<RosterEntry>& entries() const noexcept { return entries_; }

    /// Makes sure that the next `add` cannot fail.
    void make_room(Arena& arena) {
        if (2 * (entries_.size() + 1) > places_.size()) {
            const std::size_t size = std::max<std::size_t>(8, 2 * places_.size());
            places_.make_room(arena, size - places_.size());
            fill_places(size);
        }
        entries_.make_room(arena);
    }

    /// Its member is null.
    void add(Arena& arena, std::uint64_t id) noexcept {
        entries_.push_back(arena, {nullptr, id});
        place_of(id) = entries_.size();
    }

    [[nodiscard]] RosterEntry* find(std::uint64_t id) const noexcept {
        const std::size_t place = places_.empty() ? 0 : place_of(id);
        return place == 0 ? nullptr : &entries_[place - 1];
    }

    /// Drops the entries that have no member.
    void compact() noexcept {
        const auto* end = std::remove_if(entries_.begin(), entries_.end(),
                                         [](const RosterEntry& entry) { return !entry.member; });
        entries_.resize(static_cast<std::size_t>(end - entries_.begin()));
        entries_.shrink_towards(entries_.size());
        fill_places(std::min(places_.size(), std::bit_ceil(4 * entries_.size() + 8)));
        places_.shrink_towards(places_.size());
    }

    void reset() noexcept {
        entries_.reset();
        places_.reset();
    }

private:
    /// The cell that has the id, or else the empty one where it would go.
    [[nodiscard]] std::size_t& place_of(std::uint64_t id) const noexcept {
        constexpr std::uint64_t golden_ratio = 0x9e37'79b9'7f4a'7c15;
        auto cell =
            static_cast<std::size_t>(id * golden_ratio >> (64 - std::countr_zero(places_.size())));
        while (places_[cell] != 0 && entries_[places_[cell] - 1].id != id)
            cell = (cell + 1) & (places_.size() - 1);
        return places_[cell];
    }

    void fill_places(std::size_t size) noexcept {
        places_.resize(size);
        std::ranges::fill(places_, 0);
        for (std::size_t place = 0; place < entries_.size(); ++place)
            place_of(entries_[place].id) = place + 1;
    }

    Array<RosterEntry> entries_;
    /// Each is a place in `entries_` plus one, or zero. Its size is a power of two.
    Array<std::size_t> places_;
};

} // namespace costate::detail
