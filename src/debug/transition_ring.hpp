#pragma once

#include "base/prefetch.hpp"

#include <costate/detail/debug/journal.hpp>

#include <algorithm>
#include <array>
#include <concepts>
#include <cstdint>
#include <deque>
#include <string>
#include <utility>
#include <vector>

namespace costate::detail::debug {

/// A transition as it is stored. Its names are lasting copies of a `Frame`'s.
struct Entry {
    /// Its number among its scheduler's notices.
    std::uint64_t stamp = 0;
    std::uint64_t id = 0;
    Duration at{};
    Duration waited{};
    const char* from = nullptr;
    const char* to = nullptr;
    const char* cause = nullptr;
    const char* file = nullptr;
    int line = 0;
    int depth = 0;
    int region = 0;
    bool finished = false;
    std::string label;
};

/// One machine's entries, oldest first, of which none is missing from `since` on.
struct Entries {
    /// Drops those that are newer than `stamp`.
    void undo(std::uint64_t stamp) noexcept {
        while (!all.empty() && all.back().stamp > stamp)
            all.pop_back();
    }

    std::deque<Entry> all;
    Duration since{};
};

/// The latest entries of all machines. Those whose ids end in the same bits are chained, so one
/// machine's can be found with no search and no memory for each machine.
class TransitionRing {
public:
    /// Room for the next, which still has the entry that it replaces.
    Entry& add(std::uint64_t id) {
        const std::size_t place = (next_ - 1) % Journal::capacity;
        if (place == cells_.size())
            cells_.emplace_back();
        Cell& cell = cells_[place];
        prefetch(&cells_[std::min(place + 8, cells_.size() - 1)], sizeof(Cell));
        if (next_ - oldest_ == Journal::capacity) {
            since_ = cell.entry.at;
            ++oldest_;
        }
        cell.previous = std::exchange(heads_[head_of(id)], next_++);
        cell.entry.id = id;
        return cell.entry;
    }

    /// Drops those that are newer than `stamp`, as the time goes back to `now`.
    void undo(std::uint64_t stamp, Duration now) noexcept {
        for (; next_ > oldest_ && cell_of(next_ - 1).entry.stamp > stamp; --next_) {
            const Cell& cell = cell_of(next_ - 1);
            heads_[head_of(cell.entry.id)] = cell.previous;
        }
        since_ = std::min(since_, now);
    }

    void restart(Duration now) noexcept {
        oldest_ = next_;
        since_ = now;
    }

    /// Visits one machine's entries, newest first, up to `stamp` and at most
    /// `Journal::most_of_one`. Returns the time from which it has left none out.
    template <std::invocable<const Entry&> Visit>
    Duration visit(std::uint64_t id, std::uint64_t stamp, Visit visit_entry) const {
        std::size_t count = 0;
        for (std::uint64_t number = heads_[head_of(id)]; number >= oldest_;) {
            const Cell& cell = cell_of(number);
            if (cell.entry.id == id && cell.entry.stamp <= stamp) {
                if (count++ == Journal::most_of_one)
                    return cell.entry.at;
                visit_entry(cell.entry);
            }
            number = cell.previous;
        }
        return since_;
    }

    [[nodiscard]] Entries copy(std::uint64_t id, std::uint64_t stamp) const {
        Entries entries;
        entries.since =
            visit(id, stamp, [&](const Entry& entry) { entries.all.push_front(entry); });
        return entries;
    }

private:
    [[nodiscard]] std::size_t head_of(std::uint64_t id) const noexcept {
        return static_cast<std::size_t>(id % heads_.size());
    }

    struct Cell {
        Entry entry;
        /// The number of the entry before it in its chain.
        std::uint64_t previous = 0;
    };

    [[nodiscard]] const Cell& cell_of(std::uint64_t number) const noexcept {
        return cells_[(number - 1) % Journal::capacity];
    }

    std::vector<Cell> cells_;
    /// The number of the newest entry of each chain. Entries count from one.
    std::array<std::uint64_t, std::size_t{1} << 14> heads_{};
    std::uint64_t oldest_ = 1;
    std::uint64_t next_ = 1;
    Duration since_{};
};

} // namespace costate::detail::debug
