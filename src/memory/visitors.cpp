#include "memory/visitors.hpp"

#include "base/errors.hpp"
#include "base/immortal.hpp"
#include "memory/arena.hpp"

#include <atomic>
#include <map>
#include <mutex>
#include <vector>

namespace costate::detail {
namespace {

struct Arrival {
    std::uint64_t number;
    VisitorKind kind;
};

struct WatchedArena {
    std::vector<std::span<const std::byte>> chunks;
    std::map<const void*, Arrival> visitors;
    std::uint64_t arrivals = 0;
    std::uint64_t unknown_departures = 0;
    VisitorKind last_unknown{};
};

struct WatchedArenas {
    std::mutex mutex;
    std::map<const Arena*, WatchedArena> by_arena;
};

/// While this is zero, as in a program with no `Rewind`, no lock is taken.
constinit std::atomic<std::size_t> watched_count{0};

template <class Visit>
void with_arena_at(const void* address, Visit visit) noexcept {
    if (watched_count.load(std::memory_order_relaxed) == 0)
        return;
    auto& watched = immortal<WatchedArenas>();
    const std::scoped_lock lock{watched.mutex};
    for (auto& [arena, each] : watched.by_arena) {
        if (is_in_any(each.chunks, address))
            visit(each);
    }
}

/// `arena` must be one that is being watched.
template <class Visit>
auto with_arena(const Arena& arena, Visit visit) noexcept {
    auto& watched = immortal<WatchedArenas>();
    const std::scoped_lock lock{watched.mutex};
    return visit(watched.by_arena.find(&arena)->second);
}

Census census_of(const WatchedArena& arena) noexcept {
    Census census{{}, 0, {}, arena.unknown_departures};
    for (const auto& [address, arrival] : arena.visitors) {
        ++census.counts[static_cast<std::size_t>(arrival.kind)];
        if (arrival.number > census.newest) {
            census.newest = arrival.number;
            census.newest_kind = arrival.kind;
        }
    }
    return census;
}

} // namespace

void note_visitor(void* address, VisitorKind kind) noexcept {
    with_arena_at(address, [&](WatchedArena& arena) {
        const ArenaScope outside{nullptr};
        // If there is no memory to record it, count a change, so that older snapshots are refused.
        attempt([&] { arena.visitors[address] = {++arena.arrivals, kind}; },
                [&] {
                    ++arena.unknown_departures;
                    arena.last_unknown = kind;
                });
    });
}

void forget_visitor(const void* address, VisitorKind kind) noexcept {
    with_arena_at(address, [&](WatchedArena& arena) {
        if (arena.visitors.erase(address) > 0)
            return;
        ++arena.unknown_departures;
        arena.last_unknown = kind;
    });
}

void watch_for_visitors(const Arena& arena, std::span<const std::byte> chunk) {
    auto& watched = immortal<WatchedArenas>();
    const std::scoped_lock lock{watched.mutex};
    WatchedArena& entry = watched.by_arena[&arena];
    watched_count = watched.by_arena.size();
    entry.chunks.push_back(chunk);
}

void stop_watching_for_visitors(const Arena& arena) noexcept {
    auto& watched = immortal<WatchedArenas>();
    const std::scoped_lock lock{watched.mutex};
    watched.by_arena.erase(&arena);
    watched_count = watched.by_arena.size();
}

bool is_any_watched() noexcept {
    return watched_count.load(std::memory_order_relaxed) > 0;
}

bool is_another_watched(const Arena* home) noexcept {
    const std::size_t count = watched_count.load(std::memory_order_relaxed);
    return count > 1 || (count == 1 && !(home && home->has_watched_chunks()));
}

Census take_census(const Arena& arena) noexcept {
    return with_arena(arena, census_of);
}

std::optional<VisitorKind> find_unsafe_visitor(const Arena& arena) noexcept {
    return with_arena(arena, [](const WatchedArena& watched) -> std::optional<VisitorKind> {
        for (const auto& [address, arrival] : watched.visitors) {
            if (arrival.kind >= VisitorKind::trace)
                return arrival.kind;
        }
        return std::nullopt;
    });
}

std::optional<VisitorKind> find_changed_visitor(const Arena& arena,
                                                const Census& earlier) noexcept {
    return with_arena(arena, [&](const WatchedArena& watched) -> std::optional<VisitorKind> {
        const Census now = census_of(watched);
        if (now.unknown_departures != earlier.unknown_departures)
            return watched.last_unknown;
        if (now.newest > earlier.newest)
            return now.newest_kind;
        for (std::size_t kind = 0; kind < visitor_kinds; ++kind) {
            if (now.counts[kind] != earlier.counts[kind])
                return static_cast<VisitorKind>(kind);
        }
        return std::nullopt;
    });
}

} // namespace costate::detail
