#pragma once

#include "base/bits.hpp"
#include "base/inline.hpp"
#include "machine/tree.hpp"
#include "memory/arena.hpp"

#include <costate/detail/node.hpp>
#include <costate/detail/poll.hpp>

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>

namespace costate::detail {

/// 64 cells, each of which is empty or has the poll of one waiting leaf.
struct PollGroup {
    void fill(std::size_t index, std::size_t slot, Wait& leaf) noexcept {
        occupied |= bit(index);
        dormant &= ~bit(index);
        leaves[index] = &leaf;
        slots[index] = static_cast<std::uint8_t>(slot);
    }

    std::uint64_t occupied;
    /// Those that were filled during the step that is under way, and sit it out.
    std::uint64_t sitting_out;
    /// Those whose polls are known to be false, and are not called until their object says.
    std::uint64_t dormant;
    std::array<Poll, 64> polls;
    std::array<Wait*, 64> leaves;
    /// The slot of each leaf's machine.
    std::array<std::uint8_t, 64> slots;
};

/// What one step of a tick calls for the machines of one page, in the order in which it does so.
///
/// Each machine has a row of cells, which grows as needed and stays when its waits end. So a state
/// usually puts its polls where its predecessor's were, and nothing else moves.
class PollTable {
public:
    /// The cells from `begin` up to `end`.
    struct Row {
        std::size_t begin;
        std::size_t end;
    };

    [[nodiscard]] std::size_t size() const noexcept { return starts_[rows_]; }
    [[nodiscard]] Row row(std::size_t slot) const noexcept {
        return slot < rows_ ? Row{starts_[slot], starts_[slot + 1]} : Row{size(), size()};
    }

    [[nodiscard]] PollGroup& group(std::size_t cell) const noexcept { return groups_[cell / 64]; }
    [[nodiscard]] std::span<PollGroup> groups() const noexcept {
        return {groups_, (size() + 63) / 64};
    }
    [[nodiscard]] Poll& poll(std::size_t cell) const noexcept {
        return group(cell).polls[cell % 64];
    }
    [[nodiscard]] Wait& leaf(std::size_t cell) const noexcept {
        return *group(cell).leaves[cell % 64];
    }
    [[nodiscard]] bool is_occupied(std::size_t cell) const noexcept {
        return (group(cell).occupied & bit(cell)) != 0;
    }

    /// The first occupied cell of `cells`, else their end.
    [[nodiscard]] std::size_t next_occupied(Row cells) const noexcept {
        return next_of(cells, [](const PollGroup& each) { return each.occupied; });
    }
    /// The same for those that are not dormant.
    [[nodiscard]] std::size_t next_to_call(Row cells) const noexcept {
        return next_of(cells, [](const PollGroup& each) { return each.occupied & ~each.dormant; });
    }

    /// Gives the leaf a cell in the row of `slot`, in argument order, and returns which. Its poll
    /// is the caller's to fill in.
    std::size_t insert(std::size_t slot, Wait& leaf);
    /// The same for the usual case, in which it belongs after the others and there is room. Else
    /// null.
    Poll* append(std::size_t slot, Wait& leaf) noexcept;
    /// The cell of a leaf that is in the row of `slot`.
    [[nodiscard]] std::size_t find(std::size_t slot, const Wait& leaf) const noexcept;
    void erase(std::size_t slot, const Wait& leaf) noexcept;

    /// Gives `slot`, which is after all that have a row, the polls of a row of another table.
    void append_row(std::size_t slot, const PollTable& from, Row cells);

    /// Until `unpin`, the cells stay where they are, since a poll is running in one of them. If the
    /// table has to move, it leaves them behind.
    void pin() noexcept { pinned_ = groups_; }
    void unpin() noexcept;

    /// In place of a destructor.
    void reset() noexcept;

    /// The page has joined this table's lane, so the step visits it.
    bool listed = false;

private:
    /// A row that is longer than this is searched by halves.
    static constexpr std::size_t short_row = 16;

    template <std::invocable<const PollGroup&> Bits>
    [[nodiscard]] inline std::size_t next_of(Row cells, Bits bits_of) const noexcept;
    [[nodiscard]] std::size_t after_last_occupied(Row cells) const noexcept;
    [[nodiscard]] std::size_t after_predecessor(Row cells, const Wait& leaf) const noexcept;
    std::size_t make_room_for(std::size_t slot, const Wait& leaf);
    std::size_t make_gap(std::size_t slot, std::size_t cell);
    void lengthen_row(std::size_t slot, std::size_t extra);
    void move_cell(std::size_t from, std::size_t to) noexcept;
    void copy_cell(const PollGroup& source, std::size_t index, std::size_t to,
                   std::size_t slot) noexcept;

    std::uint8_t rows_ = 0;
    std::uint32_t group_count_ = 0;
    PollGroup* groups_ = nullptr;
    PollGroup* pinned_ = nullptr;
    std::array<std::uint32_t, 65> starts_{};
};

template <std::invocable<const PollGroup&> Bits>
COSTATE_INLINE std::size_t PollTable::next_of(Row cells, Bits bits_of) const noexcept {
    for (std::size_t cell = cells.begin; cell < cells.end; cell += 64 - cell % 64) {
        if (const std::uint64_t bits = bits_of(group(cell)) >> (cell % 64))
            return std::min(cells.end, cell + lowest_bit(bits));
    }
    return cells.end;
}

COSTATE_INLINE Poll* PollTable::append(std::size_t slot, Wait& leaf) noexcept {
    if (slot >= rows_)
        return nullptr;
    const std::size_t first = starts_[slot] % 64;
    const std::size_t length = starts_[slot + 1] - starts_[slot];
    if (first + length >= 64 || length == 0)
        return nullptr;
    PollGroup& cells = group(starts_[slot]);
    std::size_t cell = first;
    if (const std::uint64_t bits = (cells.occupied >> first) & (bit(length) - 1)) {
        cell += 64 - static_cast<unsigned>(std::countl_zero(bits));
        if (cell == first + length || !follows(leaf, *cells.leaves[cell - 1]))
            return nullptr;
    }
    cells.fill(cell, slot, leaf);
    return &cells.polls[cell];
}

COSTATE_INLINE void PollTable::erase(std::size_t slot, const Wait& leaf) noexcept {
    // In a short row it is the first of the occupied cells, or one soon after.
    const std::size_t begin = starts_[slot];
    if (starts_[slot + 1] - begin <= short_row) [[likely]] {
        PollGroup& cells = group(begin);
        for (std::uint64_t bits = cells.occupied & bits_from(begin); bits != 0; bits &= bits - 1) {
            if (cells.leaves[lowest_bit(bits)] == &leaf) {
                cells.occupied ^= bits & (0 - bits);
                return;
            }
        }
    }
    const std::size_t cell = find(slot, leaf);
    group(cell).occupied &= ~bit(cell);
}

} // namespace costate::detail
