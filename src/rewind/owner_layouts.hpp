#pragma once

// How libstdc++, libc++ and Microsoft's STL lay out the objects that own heap memory.

#include "memory/address_table.hpp"

#include <cstddef>
#include <span>

namespace costate::detail {

/// Whether the words of `part` around `place` read as a standard container or a `std::shared_ptr`
/// that owns the `size` live bytes to which the word at `place` points.
bool has_owner_layout(std::span<const std::byte> part, const std::byte* place,
                      std::size_t size) noexcept;

} // namespace costate::detail
