#pragma once

#include "memory/arena.hpp"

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
    [[nodiscard]] std::size_t capacity() const noexcept { return capacity_; }

    T* begin() const noexcept { return items_; }
    T* end() const noexcept { return items_ + size_; }
    T& operator[](std::size_t index) const noexcept { return items_[index]; }

    /// Makes sure that the next `push_back` cannot fail.
    void make_room(Arena& arena) {
        if (size_ == capacity_)
            grow(arena);
    }

    void grow(Arena& arena) {
        const std::size_t capacity = capacity_ == 0 ? 4 : 2 * capacity_;
        constexpr std::size_t item_size = sizeof(T); // NOLINT(bugprone-sizeof-expression)
        void* block = arena.allocate(capacity * item_size);
        if (items_) {
            std::memcpy(block, static_cast<void*>(items_), size_ * item_size);
            Arena::deallocate(static_cast<void*>(items_));
        }
        items_ = static_cast<T*>(block);
        capacity_ = capacity;
    }

    void push_back(Arena& arena, T item) {
        make_room(arena);
        items_[size_++] = item;
    }

    /// To at most its capacity. New items are not initialised.
    void resize(std::size_t size) noexcept { size_ = size; }

    void reset() noexcept {
        if (items_)
            Arena::deallocate(static_cast<void*>(items_));
        *this = {};
    }

private:
    T* items_ = nullptr;
    std::size_t size_ = 0;
    std::size_t capacity_ = 0;
};

} // namespace costate::detail
