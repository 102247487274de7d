#pragma once

#include "base/bits.hpp"
#include "base/inline.hpp"
#include "memory/arena.hpp"

#include <costate/detail/node.hpp>
#include <costate/detail/poll.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

namespace costate::detail {

/// 64 cells, each of which is empty or has the poll of one waiting leaf.
struct PollGroup {
    std::uint64_t occupied;
    /// Those that were filled during the step that is under way, and sit it out.
    std::uint64_t sitting_out;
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
    [[nodiscard]] std::size_t next_occupied(Row cells) const noexcept;

    /// Gives the leaf a cell in the row of `slot`, in argument order, and returns which. Its poll
    /// is the caller's to fill in.
    std::size_t insert(std::size_t slot, Wait& leaf);
    /// The cell of a leaf that is in the row of `slot`.
    [[nodiscard]] std::size_t find(std::size_t slot, const Wait& leaf) const noexcept;
    void erase(std::size_t cell) noexcept { group(cell).occupied &= ~bit(cell); }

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
    [[nodiscard]] std::size_t after_last_occupied(Row cells) const noexcept;
    [[nodiscard]] std::size_t after_predecessor(Row cells, const Wait& leaf) const noexcept;
    std::size_t make_room_for(std::size_t slot, const Wait& leaf);
    std::size_t make_gap(std::size_t slot, std::size_t cell);
    void lengthen_row(std::size_t slot, std::size_t extra);
    void move_cell(std::size_t from, std::size_t to) noexcept;
    void fill(std::size_t cell, std::size_t slot, Wait& leaf) noexcept;

    std::uint8_t rows_ = 0;
    std::uint32_t group_count_ = 0;
    PollGroup* groups_ = nullptr;
    PollGroup* pinned_ = nullptr;
    std::array<std::uint32_t, 65> starts_{};
};

inline std::size_t PollTable::next_occupied(Row cells) const noexcept {
    for (std::size_t cell = cells.begin; cell < cells.end; cell += 64 - cell % 64) {
        if (const std::uint64_t bits = group(cell).occupied >> (cell % 64))
            return std::min(cells.end, cell + lowest_bit(bits));
    }
    return cells.end;
}

inline void PollTable::fill(std::size_t cell, std::size_t slot, Wait& leaf) noexcept {
    PollGroup& cells = group(cell);
    cells.occupied |= bit(cell);
    cells.leaves[cell % 64] = &leaf;
    cells.slots[cell % 64] = static_cast<std::uint8_t>(slot);
}

COSTATE_INLINE std::size_t PollTable::insert(std::size_t slot, Wait& leaf) {
    const Row cells = row(slot);
    const bool is_only_cell = cells.end == cells.begin + 1 && !is_occupied(cells.begin);
    const std::size_t cell = is_only_cell ? cells.begin : make_room_for(slot, leaf);
    fill(cell, slot, leaf);
    return cell;
}

inline std::size_t PollTable::find(std::size_t slot, const Wait& leaf) const noexcept {
    constexpr std::size_t short_row = 16;
    Row cells = row(slot);
    if (cells.end - cells.begin > short_row) [[unlikely]]
        cells.begin = next_occupied({after_predecessor(cells, leaf), cells.end});
    std::size_t cell = cells.begin;
    while (group(cell).leaves[cell % 64] != &leaf || !is_occupied(cell))
        ++cell;
    return cell;
}

} // namespace costate::detail
