#pragma once

#include <costate/detail/gcc12.hpp>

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

    [[nodiscard]] T* get() const noexcept { return cell_.get(); }
    [[nodiscard]] bool is_original() const noexcept { return cell_.is_original(); }
    T* operator->() const noexcept { return get(); }
    T& operator*() const noexcept { return *get(); }

    [[nodiscard]] T* release() noexcept {
        T* released = get();
        cell_.set(nullptr);
        return released;
    }

    void reset(T* pointer = nullptr) noexcept {
        T* old = get();
        cell_.set(pointer);
        if (old)
            drop(*old);
    }

private:
    gcc12::Cell<T> cell_;
};

} // namespace costate::detail
