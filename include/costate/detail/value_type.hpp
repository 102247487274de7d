#pragma once

// What a save needs to know of a type, as plain data. Every coroutine's parameters are described
// so, which must cost little and must compile for any type, even an incomplete one.

#include <costate/detail/frame.hpp>

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

namespace costate::detail {

/// Owns a value that a load has made.
struct Box : KeepAlive {
    explicit Box(std::size_t whole_size) noexcept : KeepAlive(Role::for_successors, whole_size) {}

    void* value = nullptr;
};

template <class T>
struct BoxOf final : Box {
    template <class... Args>
    explicit BoxOf(std::in_place_t, Args&&... args)
        : Box(sizeof(BoxOf)), kept(std::forward<Args>(args)...) {
        value = static_cast<void*>(detail::address_of(kept));
        note_owner(kept);
        if constexpr (!std::is_trivially_destructible_v<T>)
            tag_block(TagKind::kept, this, sizeof(BoxOf));
    }

    T kept;
};

using Boxed = Owned<Box>;

/// Stands for a type. Each module has its own for it, and no linker merges two, since they can be
/// written to.
struct TypeTag {
    TypeId signature;
    const char* home;
};

/// Its address stands for the program or shared library that it is in.
#if defined(__GNUC__) && !defined(_WIN32) && !defined(__CYGWIN__)
[[gnu::visibility("hidden")]]
#endif
inline constinit char this_module = 0;

template <class T>
inline constinit TypeTag type_tag{&signature_with<T>, &this_module};

template <class... Ps>
struct ParameterList;

template <class... Ps>
inline constexpr const TypeTag* parameters_tag = &type_tag<ParameterList<std::remove_cv_t<Ps>...>>;

/// Equal for one type in any module.
struct TypeKey {
    const TypeTag* tag;
};

/// For keys with different tags. A type that has no linkage is only itself, whatever its name.
bool have_one_name(TypeKey a, TypeKey b) noexcept;

inline bool operator==(TypeKey a, TypeKey b) noexcept {
    return a.tag == b.tag || have_one_name(a, b);
}

struct ValueType {
    TypeKey id;
    ValueKind kind = ValueKind::other;
    /// The size of a number, in bytes.
    std::uint8_t size = 0;
    /// What a pointer points to, or what an optional, `Saved`, signal, mailbox or property holds.
    const ValueType* inner = nullptr;
    /// Gives what an optional holds, or null.
    const void* (*contents)(const void* optional) noexcept = nullptr;
    /// Makes an optional that moves from `held`, or an empty one for null. For a `State` or `Task`,
    /// `held` is a `FramePtr`.
    Box* (*wrap)(void* held) = nullptr;
};

/// Each of the library's own types specialises this, with its `kind` and what it holds.
template <class T>
struct ValueTraits {
    static constexpr ValueKind kind = ValueKind::other;
    using Inner = void;
};

template <ValueKind Kind, class Held = void>
struct TraitsOf {
    static constexpr ValueKind kind = Kind;
    using Inner = Held;
};

template <>
struct ValueTraits<std::string> : TraitsOf<ValueKind::string> {};
template <>
struct ValueTraits<std::string_view> : TraitsOf<ValueKind::string_view> {};
template <>
struct ValueTraits<const char*> : TraitsOf<ValueKind::c_string> {};
template <class T>
    requires std::is_object_v<T>
struct ValueTraits<T*> : TraitsOf<ValueKind::pointer, T> {};
template <class T>
    requires requires { sizeof(T); }
struct ValueTraits<std::optional<T>> : TraitsOf<ValueKind::optional, T> {};

template <class T>
struct NumberIn {
    using type = T;
};
template <class T>
    requires std::is_enum_v<T>
struct NumberIn<T> : std::underlying_type<T> {};
template <class Rep, class Period>
struct NumberIn<std::chrono::duration<Rep, Period>> {
    using type = Rep;
};

template <class T, bool Loads>
constexpr ValueType describe_value();

/// `Loads` says that values of `T` are to be made too, which needs it to be movable.
template <class T, bool Loads = true>
inline constexpr ValueType value_type = describe_value<std::remove_cv_t<T>, Loads>();

template <class T, bool Loads>
constexpr ValueType describe_value() {
    using Number = typename NumberIn<T>::type;
    using Inner = typename ValueTraits<T>::Inner;
    ValueType type{{&type_tag<T>}, ValueTraits<T>::kind};
    if constexpr (std::is_arithmetic_v<Number>) {
        // Whether a `char` is signed differs between platforms.
        constexpr bool is_signed = std::is_signed_v<Number> && !std::is_same_v<Number, char>;
        type.size = sizeof(Number);
        type.kind = sizeof(Number) > 8                 ? ValueKind::other
                    : std::is_same_v<Number, bool>     ? ValueKind::boolean
                    : std::is_floating_point_v<Number> ? ValueKind::real
                    : is_signed                        ? ValueKind::signed_integer
                                                       : ValueKind::unsigned_integer;
    } else if constexpr (ValueTraits<T>::kind == ValueKind::optional) {
        type.inner = &value_type<Inner, Loads>;
        type.contents = [](const void* erased) noexcept -> const void* {
            const T& optional = *static_cast<const T*>(erased);
            return optional ? static_cast<const void*>(detail::address_of(*optional)) : nullptr;
        };
        if constexpr (Loads) {
            type.wrap = [](void* held) -> Box* {
                if (!held)
                    return new BoxOf<T>{std::in_place};
                return new BoxOf<T>{std::in_place, std::in_place,
                                    std::move(*static_cast<Inner*>(held))};
            };
        }
    } else if constexpr (ValueTraits<T>::kind == ValueKind::coroutine) {
        if constexpr (Loads)
            type.wrap = &ValueTraits<T>::wrap;
    } else if constexpr (!std::is_void_v<Inner>) {
        type.inner = &value_type<Inner, false>;
    }
    return type;
}

/// The types of a coroutine's parameters, and then null.
template <class... Parameters>
inline constexpr const ValueType* parameter_types[] = {&value_type<Parameters, false>..., nullptr};

template <auto Function>
const char* signature_with_function() noexcept {
    return COSTATE_DETAIL_SIGNATURE;
}

} // namespace costate::detail
