#pragma once

// Every other header includes this one first, so that a wrong toolchain gets these errors first.
#if (defined(_MSVC_LANG) ? _MSVC_LANG : __cplusplus) < 202002L
#error "costate needs C++20: compile with -std=c++20 (MSVC: /std:c++20), or link costate::costate"
#elif !__has_include(<coroutine>) || !defined(__cpp_impl_coroutine)
#error "costate needs the standard header <coroutine>: use g++ 12, clang 19 or later"
#endif

namespace costate::detail {

/// Delays a `static_assert` until its template is used.
template <class...>
inline constexpr bool always_false = false;

/// `std::addressof`, without the cost of including <memory>. g++, clang and MSVC have the builtin.
template <class T>
constexpr T* address_of(T& object) noexcept {
    return __builtin_addressof(object);
}

/// Lets the library reach into its own public types.
struct Access;

} // namespace costate::detail
