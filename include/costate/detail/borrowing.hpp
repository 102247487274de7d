#pragma once

// Each signature of a coroutine has a promise type of its own, which keeps the addresses of what
// the parameters borrow. The checks for dangling references read them.

#include <costate/detail/frame.hpp>
#include <costate/detail/value_type.hpp>

#include <cstddef>
#include <type_traits>

namespace costate::detail {

/// A `std::string_view`, a `std::span` or the like. Unlike a container, it gives the same access to
/// its elements when it is const.
template <class T>
concept View =
    std::is_class_v<T> && std::is_trivially_copyable_v<T> && requires(T view, const T constant) {
        requires std::is_pointer_v<decltype(view.data())>;
        requires std::is_same_v<decltype(view.data()), decltype(constant.data())>;
        view.size();
    };

/// Whether a parameter that is declared as `P` borrows an object.
template <class P>
concept Borrow = (std::is_reference_v<P> && !std::is_function_v<std::remove_reference_t<P>>) ||
                 (std::is_pointer_v<P> && !std::is_function_v<std::remove_pointer_t<P>>) || View<P>;

template <class P>
constexpr std::size_t borrowed_size() noexcept {
    using T = std::conditional_t<std::is_reference_v<P>, std::remove_reference_t<P>,
                                 std::remove_pointer_t<P>>;
    if constexpr (Borrow<P> && !View<P> && !std::is_void_v<T> && requires { sizeof(T); })
        return std::is_empty_v<T> ? 0 : sizeof(T); // NOLINT(bugprone-sizeof-expression)
    else
        return 1;
}

template <std::size_t Count>
struct Addresses {
    const volatile void* of[Count];
};

template <>
struct Addresses<0> {};

/// The promise of a coroutine with the parameters `P...`.
template <class Base, class... P>
struct Borrowing final : Base, Addresses<(std::size_t{Borrow<P>} + ... + 0)> {
    template <class... Given>
    explicit Borrowing(const Given&... given) noexcept : Base(given...) {
        static_assert(sizeof(Base) == sizeof(Frame));
        // clang names a lambda's closure in `P`, but does not pass it.
        constexpr bool lacks_closure = sizeof...(Given) < sizeof...(P);
        // A closure is incomplete until its body ends, so its size cannot be asked outside this
        // one.
        static constexpr Sizes sizes = sizes_of_borrowed();
        static constexpr Borrows signature{parameters_tag<P...>, count, sizes.of,
                                           lacks_closure && sizes.of[0] != 0};
        this->borrows = &signature;
        if constexpr (lacks_closure)
            keep_all(nullptr, given...);
        else
            keep_all(given...);
    }

private:
    static constexpr std::size_t count = (std::size_t{Borrow<P>} + ... + 0);

    struct Sizes {
        std::size_t of[count + 1];
    };

    static constexpr Sizes sizes_of_borrowed() noexcept {
        Sizes sizes{};
        [[maybe_unused]] std::size_t next = 0;
        ((sizes.of[next] = borrowed_size<P>(), next += Borrow<P> ? 1 : 0), ...);
        return sizes;
    }

    template <class... Given>
    void keep_all(const Given&... given) noexcept {
        [[maybe_unused]] std::size_t next = 0;
        (keep<P>(next, given), ...);
    }

    template <class Declared, class Given>
    void keep([[maybe_unused]] std::size_t& next, [[maybe_unused]] const Given& given) noexcept {
        if constexpr (!Borrow<Declared>)
            return;
        else if constexpr (std::is_null_pointer_v<Given> || borrowed_size<Declared>() == 0)
            this->of[next++] = nullptr;
        else if constexpr (std::is_reference_v<Declared>)
            this->of[next++] = static_cast<const volatile void*>(detail::address_of(given));
        else if constexpr (View<Declared>)
            this->of[next++] = given.size() == 0 ? nullptr : given.data();
        else
            this->of[next++] = given;
    }
};

} // namespace costate::detail
