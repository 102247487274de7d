#pragma once

#include "memory/arena.hpp"

#include <costate/detail/frame.hpp>

#include <memory_resource>

namespace costate::detail {

/// The arena, for `std::pmr` containers.
class ArenaResource final : public std::pmr::memory_resource {
    void* do_allocate(std::size_t size, std::size_t alignment) override;
    void do_deallocate(void* block, std::size_t size, std::size_t alignment) override;

    [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override {
        return this == &other;
    }
};

/// What a `Rewind` keeps in the arena. It outlasts the `Rewind`, since frames may use `resource`.
struct RewindData {
    ArenaResource resource;
    /// What `Rewind::make` has made, newest first.
    KeepAlive* made = nullptr;
    bool has_rewind = false;
};

} // namespace costate::detail
