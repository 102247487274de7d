#include "heap.hpp"

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <new>
#include <utility>

namespace random_programs::heap {
namespace {

std::size_t live = 0;
std::size_t failures = 0;
Shortage current;

bool must_fail(std::size_t size) noexcept {
    if (current.refused == 0 || size < current.from_size)
        return false;
    if (current.granted > 0) {
        --current.granted;
        return false;
    }
    --current.refused;
    ++failures;
    return true;
}

void* take(std::size_t size) noexcept {
    void* block = must_fail(size) ? nullptr : std::malloc(size == 0 ? 1 : size);
    live += block ? 1 : 0;
    return block;
}

void give_back(void* block) noexcept {
    live -= block ? 1 : 0;
    std::free(block);
}

} // namespace

std::size_t live_blocks() noexcept {
    return live;
}

void impose(const Shortage& shortage) noexcept {
    current = shortage;
    failures = 0;
}

std::size_t relieve() noexcept {
    current = {};
    return std::exchange(failures, 0);
}

} // namespace random_programs::heap

void* operator new(std::size_t size) {
    if (void* block = random_programs::heap::take(size))
        return block;
    throw std::bad_alloc{};
}

void* operator new(std::size_t size, const std::nothrow_t&) noexcept {
    return random_programs::heap::take(size);
}

// Not every platform has aligned_alloc, so the object follows the address of a larger block.
void* operator new(std::size_t size, std::align_val_t alignment) {
    const auto step = std::max(static_cast<std::size_t>(alignment), sizeof(void*));
    auto* block = static_cast<std::byte*>(operator new(size + step));
    void* object = block + step - reinterpret_cast<std::uintptr_t>(block) % step;
    static_cast<void**>(object)[-1] = block;
    return object;
}

void operator delete(void* block) noexcept {
    random_programs::heap::give_back(block);
}

void operator delete(void* block, std::size_t) noexcept {
    random_programs::heap::give_back(block);
}

void operator delete(void* object, std::align_val_t) noexcept {
    if (object)
        random_programs::heap::give_back(static_cast<void**>(object)[-1]);
}

void operator delete(void* object, std::size_t, std::align_val_t alignment) noexcept {
    operator delete(object, alignment);
}
