#pragma once

// Guards against the ways in which g++ 12 miscompiles coroutines. On other compilers they are
// empty.

#include <costate/detail/config.hpp>

#include <coroutine>
#include <cstdint>
#include <type_traits>

namespace costate::detail::gcc12 {

#if defined(__GNUC__) && !defined(__clang__) && __GNUC__ < 13

/// Holds an owning pointer. The result of `c ? a() : b()` under `co_await` or `co_yield` is copied
/// bit for bit, and both copies are destroyed. A copy sees that it has moved, and so defers to the
/// original. That is in the same frame, so the low half of its address finds it. A frame has a cell
/// for each `co_yield`, and in this form it fits in what would be padding.
template <class T>
class Cell {
public:
    explicit Cell(T* pointer) noexcept : pointer_(pointer), original_(low_half()) {}
    Cell(const Cell&) = delete;
    Cell& operator=(const Cell&) = delete;

    [[nodiscard]] T* get() const noexcept { return original().pointer_; }
    void set(T* pointer) noexcept { original().pointer_ = pointer; }
    [[nodiscard]] bool is_original() const noexcept { return original_ == low_half(); }

private:
    [[nodiscard]] std::uint32_t low_half() const noexcept {
        return static_cast<std::uint32_t>(reinterpret_cast<std::uintptr_t>(this));
    }

    [[nodiscard]] Cell& original() const noexcept {
        const auto distance = static_cast<std::int32_t>(original_ - low_half());
        return *reinterpret_cast<Cell*>(reinterpret_cast<std::intptr_t>(this) + distance);
    }

    [[gnu::packed, gnu::aligned(4)]] T* pointer_;
    std::uint32_t original_;
};

/// The initial suspend. A coroutine with no locals and a `co_await` in a condition gets a stray
/// field before its frame's header, while the handle that it suspends with still points at the
/// block. This notes the header's offset. It takes room in every frame, so it keeps one byte of the
/// address.
template <class Promise>
struct Start : std::suspend_always {
    explicit Start(Promise& promise) noexcept
        : header(low_byte(std::coroutine_handle<Promise>::from_promise(promise))) {}

    void await_suspend(std::coroutine_handle<> block) const noexcept {
        const auto offset = static_cast<std::uint8_t>(header - low_byte(block));
        void* address = static_cast<char*>(block.address()) + offset;
        std::coroutine_handle<Promise>::from_address(address).promise().header_offset = offset;
    }

    static std::uint8_t low_byte(std::coroutine_handle<> handle) noexcept {
        return static_cast<std::uint8_t>(reinterpret_cast<std::uintptr_t>(handle.address()));
    }

    std::uint8_t header;
};

/// g++ 12 destroys a temporary lambda inside `co_await` twice. A lambda is recognised by its lack
/// of assignment.
template <class F>
constexpr void check_callable() noexcept {
    static_assert(std::is_lvalue_reference_v<F> || std::is_trivially_destructible_v<F> ||
                      std::is_move_assignable_v<F>,
                  "costate: g++ 12 destroys a temporary lambda inside co_await twice, and this one "
                  "captures something with a destructor. Name the lambda first (auto f = [...]; "
                  "then pass f, or std::ref(f) if it cannot be copied), or capture by reference");
}

#else

template <class T>
class Cell {
public:
    explicit Cell(T* pointer) noexcept : pointer_(pointer) {}
    Cell(const Cell&) = delete;
    Cell& operator=(const Cell&) = delete;

    [[nodiscard]] T* get() const noexcept { return pointer_; }
    void set(T* pointer) noexcept { pointer_ = pointer; }
    [[nodiscard]] static constexpr bool is_original() noexcept { return true; }

private:
    T* pointer_;
};

template <class Promise>
struct Start : std::suspend_always {
    explicit Start(Promise&) noexcept {}
};

template <class F>
constexpr void check_callable() noexcept {}

#endif

} // namespace costate::detail::gcc12
