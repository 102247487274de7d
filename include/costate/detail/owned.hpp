#pragma once

#include <costate/detail/gcc12.hpp>

#include <utility>

namespace costate::detail {

/// A move-only pointer that ends in `drop(T&)`, and is safe as a temporary under `co_await`.
template <class T>
class Owned {
public:
    explicit Owned(T* pointer = nullptr) noexcept : cell_(pointer) {}
    Owned(Owned&& other) noexcept : cell_(other.release()) {}

    Owned& operator=(Owned&& other) noexcept {
        reset(other.release());
        return *this;
    }

    ~Owned() {
        if (cell_.is_original() && get())
            drop(*get());
    }

    [[nodiscard]] T* get() const noexcept { return cell_.pointer(); }
    T* operator->() const noexcept { return get(); }
    T& operator*() const noexcept { return *get(); }

    [[nodiscard]] T* release() noexcept { return std::exchange(cell_.pointer(), nullptr); }

    void reset(T* pointer = nullptr) noexcept {
        if (T* old = std::exchange(cell_.pointer(), pointer))
            drop(*old);
    }

private:
    gcc12::Cell<T> cell_;
};

} // namespace costate::detail
