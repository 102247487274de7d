#pragma once

// The registry of visitors: objects that are stored in a rewound arena but own something outside it
// (see <costate/detail/visitor.hpp>). All threads share it, since only an object's address says
// which arena it is in.

#include <costate/detail/visitor.hpp>

#include <cstddef>
#include <optional>
#include <span>

namespace costate::detail {

class Arena;

/// From now on, notes the visitors in this chunk of the arena.
void watch_for_visitors(const Arena& arena, std::span<const std::byte> chunk);
void stop_watching_for_visitors(const Arena& arena) noexcept;

/// Whether any arena other than `home`, which may be null, could have a visitor.
bool is_another_watched(const Arena* home) noexcept;
bool is_any_watched() noexcept;

Census take_census(const Arena& arena) noexcept;

/// Finds a visitor of a kind that makes every restore unsafe.
std::optional<VisitorKind> find_unsafe_visitor(const Arena& arena) noexcept;

/// Finds a visitor that has been created, moved or destroyed since `earlier` was taken.
std::optional<VisitorKind> find_changed_visitor(const Arena& arena, const Census& earlier) noexcept;

} // namespace costate::detail
