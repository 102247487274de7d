#pragma once

#include "memory/address_table.hpp"

#include <costate/detail/tags.hpp>

#include <cstddef>

namespace costate::detail {

/// One fact about a block of a checked arena. It is in that arena, and so is rewound.
struct Tag {
    [[nodiscard]] bool covers(const void* place) const noexcept {
        return number_of(place) - number_of(address) < size;
    }

    /// The block's next older tag.
    Tag* next;
    const volatile void* address;
    TypeId type;
    std::size_t size;
    TagKind kind;
};

/// The tags of a page. The newest tag of each of its blocks follows it.
struct PageTags {
    Tag*& of_block(std::size_t index) noexcept { return reinterpret_cast<Tag**>(this + 1)[index]; }

    std::size_t tagged_blocks;
};

} // namespace costate::detail
