#pragma once

#include "base/errors.hpp"
#include "memory/arena.hpp"

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <type_traits>

namespace costate::detail {

/// A vector of plain values in an arena. Its owner calls `reset` in place of a destructor.
template <class T>
    requires std::is_trivially_copyable_v<T>
class Array {
public:
    [[nodiscard]] std::size_t size() const noexcept { return size_; }
    [[nodiscard]] bool empty() const noexcept { return size_ == 0; }

    T* begin() const noexcept { return items_; }
    T* end() const noexcept { return items_ + size_; }
    T& operator[](std::size_t index) const noexcept { return items_[index]; }

    T& back() const noexcept { return items_[size_ - 1]; }
    void pop_back() noexcept { --size_; }

    /// Makes sure that it can take `count` more items without failing.
    void make_room(Arena& arena, std::size_t count = 1) {
        if (size_ + count > capacity_) [[unlikely]]
            move_to(arena, std::max({std::size_t{4}, 2 * capacity_, size_ + count}));
    }

    void push_back(Arena& arena, const T& item) {
        make_room(arena);
        items_[size_++] = item;
    }

    /// `size` must not exceed the capacity. New items are not initialised.
    void resize(std::size_t size) noexcept { size_ = size; }

    /// Halves the capacity if it is far more than `needed` items, and a smaller block can be
    /// allocated.
    void shrink_towards(std::size_t needed) noexcept {
        if (capacity_ > 4 * needed + 64) [[unlikely]]
            attempt([&] { move_to(Arena::of(static_cast<void*>(items_)), capacity_ / 2); }, [] {});
    }

    void reset() noexcept {
        if (items_)
            Arena::deallocate(static_cast<void*>(items_));
        *this = {};
    }

private:
    void move_to(Arena& arena, std::size_t capacity) {
        constexpr std::size_t item_size = sizeof(T); // NOLINT(bugprone-sizeof-expression)
        void* block = arena.allocate(capacity * item_size);
        if (items_) {
            std::memcpy(block, static_cast<void*>(items_), size_ * item_size);
            Arena::deallocate(static_cast<void*>(items_));
        }
        items_ = static_cast<T*>(block);
        capacity_ = capacity;
    }

    T* items_ = nullptr;
    std::size_t size_ = 0;
    std::size_t capacity_ = 0;
};

} // namespace costate::detail
