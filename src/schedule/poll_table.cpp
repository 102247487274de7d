#include "schedule/poll_table.hpp"

#include <algorithm>
#include <bit>
#include <memory>

namespace costate::detail {

inline std::size_t PollTable::after_last_occupied(Row cells) const noexcept {
    for (std::size_t end = cells.end; end > cells.begin; end = (end - 1) / 64 * 64) {
        if (const std::uint64_t bits = group(end - 1).occupied << (63 - (end - 1) % 64))
            return std::max(cells.begin, end - static_cast<unsigned>(std::countl_zero(bits)));
    }
    return cells.begin;
}

/// The cell after the last one whose leaf `leaf` follows, else the first.
std::size_t PollTable::after_predecessor(Row cells, const Wait& leaf) const noexcept {
    while (cells.begin < cells.end) {
        const std::size_t middle = (cells.begin + cells.end) / 2;
        const std::size_t cell = next_occupied({middle, cells.end});
        if (cell < cells.end && follows(leaf, this->leaf(cell)))
            cells.begin = cell + 1;
        else
            cells.end = middle;
    }
    return cells.begin;
}

std::size_t PollTable::insert(std::size_t slot, Wait& leaf) {
    const std::size_t cell = make_room_for(slot, leaf);
    group(cell).fill(cell % 64, slot, leaf);
    return cell;
}

COSTATE_RARE std::size_t PollTable::find(std::size_t slot, const Wait& leaf) const noexcept {
    Row cells = row(slot);
    if (cells.end - cells.begin > short_row)
        cells.begin = next_occupied({after_predecessor(cells, leaf), cells.end});
    std::size_t cell = cells.begin;
    while (group(cell).leaves[cell % 64] != &leaf || !is_occupied(cell))
        ++cell;
    return cell;
}

/// Returns the empty cell in which the leaf belongs.
std::size_t PollTable::make_room_for(std::size_t slot, const Wait& leaf) {
    const Row cells = row(slot);
    const std::size_t cell = after_last_occupied(cells);
    if (cell > cells.begin && !follows(leaf, this->leaf(cell - 1)))
        return make_gap(slot, after_predecessor({cells.begin, cell - 1}, leaf));
    return cell < cells.end ? cell : make_gap(slot, cell);
}

/// Empties `cell` by moving what is there, and after it in the row, further on. It gathers an empty
/// cell for every eight that it passes, so that the branches of a wide `all` do not each move all
/// the rest. No poll moves back, since a runner that is calling the row would miss it.
std::size_t PollTable::make_gap(std::size_t slot, std::size_t cell) {
    std::size_t end = cell;
    for (std::size_t empty = 0; empty <= (end - cell) / 8; ++end) {
        if (const Row cells = row(slot); end == cells.end)
            lengthen_row(slot, 1 + (cells.end - cells.begin) / 8);
        if (!is_occupied(end))
            ++empty;
    }
    for (std::size_t from = end; from-- > cell;) {
        if (is_occupied(from))
            move_cell(from, --end);
    }
    return cell;
}

void PollTable::lengthen_row(std::size_t slot, std::size_t extra) {
    const std::size_t end = row(slot).end;
    const std::size_t old_size = size();
    const bool is_full = old_size + extra > std::size_t{group_count_} * 64;
    if (is_full || (groups_ == pinned_ && end < old_size)) {
        const std::size_t needed = (old_size + extra + 63) / 64;
        const std::size_t count = is_full ? needed + needed / 8 : group_count_;
        auto* groups = static_cast<PollGroup*>(Arena::of(this).allocate(count * sizeof(PollGroup)));
        std::uninitialized_value_construct(std::uninitialized_copy_n(groups_, group_count_, groups),
                                           groups + count);
        if (groups_ && groups_ != pinned_)
            Arena::deallocate(groups_);
        groups_ = groups;
        group_count_ = static_cast<std::uint32_t>(count);
    }

    for (std::size_t cell = old_size; cell-- > end;)
        move_cell(cell, cell + extra);
    while (rows_ <= slot)
        starts_[++rows_] = static_cast<std::uint32_t>(old_size);
    for (std::size_t later = slot + 1; later <= rows_; ++later)
        starts_[later] += static_cast<std::uint32_t>(extra);
}

/// Moves a poll to `to`, which must be an empty cell.
void PollTable::move_cell(std::size_t from, std::size_t to) noexcept {
    if (!is_occupied(from))
        return;
    PollGroup& source = group(from);
    copy_cell(source, from % 64, to, source.slots[from % 64]);
    std::uint64_t& sitting_out = group(to).sitting_out;
    sitting_out = source.sitting_out & bit(from) ? sitting_out | bit(to) : sitting_out & ~bit(to);
    source.sitting_out &= ~bit(from);
    source.occupied &= ~bit(from);
}

void PollTable::copy_cell(const PollGroup& source, std::size_t index, std::size_t to,
                          std::size_t slot) noexcept {
    group(to).fill(to % 64, slot, *source.leaves[index]);
    group(to).dormant |= source.dormant & bit(index) ? bit(to) : 0;
    poll(to) = source.polls[index];
}

void PollTable::append_row(std::size_t slot, const PollTable& from, Row cells) {
    for (std::size_t cell = cells.begin; cell < cells.end; ++cell) {
        if (!from.is_occupied(cell))
            continue;
        lengthen_row(slot, 1);
        copy_cell(from.group(cell), cell % 64, size() - 1, slot);
    }
}

void PollTable::unpin() noexcept {
    if (PollGroup* pinned = std::exchange(pinned_, nullptr); pinned != groups_)
        Arena::deallocate(pinned);
}

void PollTable::reset() noexcept {
    if (groups_)
        Arena::deallocate(groups_);
}

} // namespace costate::detail
