#pragma once

// The register of <costate/detail/visitor.hpp>. It is shared by all threads, since an object's
// address is all that says which arena it stands in.

#include <costate/detail/visitor.hpp>

#include <cstddef>
#include <optional>
#include <span>

namespace costate::detail {

class Arena;

/// From now on, notes the visitors in this chunk of the arena.
void watch_for_visitors(const Arena& arena, std::span<const std::byte> chunk);
void stop_watching_for_visitors(const Arena& arena) noexcept;

/// Whether any arena but `home`, which may be null, could have a visitor.
bool is_another_watched(const Arena* home) noexcept;

Census take_census(const Arena& arena) noexcept;

/// One that no restore is safe with.
std::optional<VisitorKind> find_unsafe_visitor(const Arena& arena) noexcept;

/// One that has come, moved or gone since `earlier`.
std::optional<VisitorKind> find_changed_visitor(const Arena& arena, const Census& earlier) noexcept;

} // namespace costate::detail
