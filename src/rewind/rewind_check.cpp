// The target costate::rewind_check: global `new` and `delete` that call the heap hooks.

#include "base/errors.hpp"
#include "memory/poison.hpp"
#include "rewind/hooks.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <limits>
#include <new>

// clang links its ThreadSanitizer's own operators into a program, unless told -shared-libsan.
#ifdef __has_feature
#if __has_feature(thread_sanitizer)
#define COSTATE_REPLACEMENT [[gnu::weak]]
#endif
#endif
#ifndef COSTATE_REPLACEMENT
#define COSTATE_REPLACEMENT
#endif

namespace {

/// One byte more than was asked for, so that the end of a block is never the start of the next.
/// AddressSanitizer leaves a gap anyway, and must see a write to that byte.
std::size_t padded(std::size_t size) noexcept {
#ifdef COSTATE_ASAN
    return size;
#else
    return size + (size < std::numeric_limits<std::size_t>::max() ? 1 : 0);
#endif
}

void* take(std::size_t size) noexcept {
    return std::malloc(padded(size));
}

void* take(std::size_t size, std::align_val_t to) noexcept {
    const std::size_t alignment = std::max(static_cast<std::size_t>(to), alignof(std::max_align_t));
#ifdef _WIN32
    return _aligned_malloc(padded(size), alignment);
#else
    void* block = nullptr;
    return posix_memalign(&block, alignment, padded(size)) == 0 ? block : nullptr;
#endif
}

template <class... Alignment>
COSTATE_RARE void* take_after_handler(std::size_t size, Alignment... to) {
    for (;;) {
        const std::new_handler make_room = std::get_new_handler();
        if (!make_room)
            costate::detail::raise_out_of_memory();
        make_room();
        if (void* block = take(size, to...))
            return block;
    }
}

template <class... Alignment>
COSTATE_INLINE void* new_block(std::size_t size, Alignment... to) {
    void* block = take(size, to...);
    return costate::detail::after_new(block ? block : take_after_handler(size, to...), size);
}

template <class... Alignment>
void* try_new(std::size_t size, Alignment... to) noexcept {
    void* block = nullptr;
    if (std::get_new_handler())
        costate::detail::attempt([&] { block = new_block(size, to...); }, [] {});
    else
        block = costate::detail::after_new(take(size, to...), size);
    return block;
}

COSTATE_INLINE void delete_block(void* block) noexcept {
    costate::detail::instead_of_delete(block, std::free);
}

void delete_aligned(void* block) noexcept {
#ifdef _WIN32
    costate::detail::instead_of_delete(block, _aligned_free);
#else
    delete_block(block);
#endif
}

} // namespace

// Every form is replaced, since a sanitizer's own would not forward to the basic ones.
// clang-format off
using std::align_val_t, std::nothrow_t, std::size_t;

COSTATE_REPLACEMENT void* operator new(size_t size) { return new_block(size); }
COSTATE_REPLACEMENT void* operator new[](size_t size) { return new_block(size); }
COSTATE_REPLACEMENT void* operator new(size_t size, align_val_t to) { return new_block(size, to); }
COSTATE_REPLACEMENT void* operator new[](size_t size, align_val_t to) { return new_block(size, to); }
COSTATE_REPLACEMENT void* operator new(size_t size, const nothrow_t&) noexcept { return try_new(size); }
COSTATE_REPLACEMENT void* operator new[](size_t size, const nothrow_t&) noexcept { return try_new(size); }
COSTATE_REPLACEMENT void* operator new(size_t size, align_val_t to, const nothrow_t&) noexcept { return try_new(size, to); }
COSTATE_REPLACEMENT void* operator new[](size_t size, align_val_t to, const nothrow_t&) noexcept { return try_new(size, to); }

COSTATE_REPLACEMENT void operator delete(void* block) noexcept { delete_block(block); }
COSTATE_REPLACEMENT void operator delete[](void* block) noexcept { delete_block(block); }
COSTATE_REPLACEMENT void operator delete(void* block, size_t) noexcept { delete_block(block); }
COSTATE_REPLACEMENT void operator delete[](void* block, size_t) noexcept { delete_block(block); }
COSTATE_REPLACEMENT void operator delete(void* block, align_val_t) noexcept { delete_aligned(block); }
COSTATE_REPLACEMENT void operator delete[](void* block, align_val_t) noexcept { delete_aligned(block); }
COSTATE_REPLACEMENT void operator delete(void* block, size_t, align_val_t) noexcept { delete_aligned(block); }
COSTATE_REPLACEMENT void operator delete[](void* block, size_t, align_val_t) noexcept { delete_aligned(block); }
COSTATE_REPLACEMENT void operator delete(void* block, const nothrow_t&) noexcept { delete_block(block); }
COSTATE_REPLACEMENT void operator delete[](void* block, const nothrow_t&) noexcept { delete_block(block); }
COSTATE_REPLACEMENT void operator delete(void* block, align_val_t, const nothrow_t&) noexcept { delete_aligned(block); }
COSTATE_REPLACEMENT void operator delete[](void* block, align_val_t, const nothrow_t&) noexcept { delete_aligned(block); }
// clang-format on
