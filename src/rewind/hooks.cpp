#include "rewind/hooks.hpp"

#include <costate/heap_hooks.hpp>

namespace costate {

void* note_new(void* block, std::size_t size) noexcept {
    return detail::after_new(block, size);
}

void note_delete(void* block, void (*release)(void* block)) noexcept {
    detail::instead_of_delete(block, release);
}

} // namespace costate
