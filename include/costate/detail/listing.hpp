#pragma once

// How a load makes a listed state, or a value of a listed type.

#include <costate/detail/promise.hpp>
#include <costate/detail/value_type.hpp>
#include <costate/task.hpp>

#include <nlohmann/json.hpp>

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

namespace costate {

/// A type with nlohmann_json's `to_json` and `from_json`.
template <class T>
concept JsonConvertible =
    std::constructible_from<nlohmann::json, const T&> && requires(const nlohmann::json& json) {
        { json.get<T>() } -> std::same_as<T>;
    };

} // namespace costate

namespace costate::detail {

struct ListedType {
    TypeKey id;
    nlohmann::json (*to_json)(const void* value);
    Box* (*from_json)(const nlohmann::json& json);

    template <class T>
    static ListedType of() {
        return {{&type_tag<T>},
                [](const void* value) { return nlohmann::json(*static_cast<const T*>(value)); },
                [](const nlohmann::json& json) -> Box* {
                    return new BoxOf<T>{std::in_place, json.get<T>()};
                }};
    }
};

/// Adds `T`, or what it holds, if that needs listing and can be listed.
template <class T>
void add_listed_type([[maybe_unused]] std::vector<ListedType>& types) {
    constexpr ValueKind kind = value_type<T, false>.kind;
    using Inner = std::remove_cv_t<typename ValueTraits<T>::Inner>;
    if constexpr (kind == ValueKind::other) {
        if constexpr (requires {
                          sizeof(T);
                          requires std::move_constructible<T>;
                          requires JsonConvertible<T>;
                      })
            types.push_back(ListedType::of<T>());
    } else if constexpr (kind != ValueKind::pointer && kind != ValueKind::roster &&
                         !std::is_void_v<Inner>) {
        add_listed_type<Inner>(types);
    }
}

/// What a reference can change is not saved by value.
template <class P>
void add_parameter_type([[maybe_unused]] std::vector<ListedType>& types) {
    using T = std::remove_cvref_t<P>;
    if constexpr (!std::is_same_v<P, T&> || ValueTraits<T>::kind != ValueKind::other)
        add_listed_type<T>(types);
}

template <class Result>
struct ResultOfCoroutine {
    using type = bool;
};

template <class T>
    requires(!std::is_void_v<T>)
struct ResultOfCoroutine<Task<T>> {
    using type = T;
};

struct Parameter {
    const ValueType* type;
    bool is_reference;
};

template <class P>
constexpr Parameter describe_parameter() noexcept {
    using T = std::remove_cvref_t<P>;
    // What is referred to need not be movable.
    if constexpr (!std::is_reference_v<P>)
        return {&value_type<T>, false};
    else if constexpr (ValueTraits<T>::kind == ValueKind::optional)
        return {&value_type<T, std::is_nothrow_move_constructible_v<T>>, true};
    else
        return {&value_type<T, false>, true};
}

struct ListedFunction {
    /// The compiler's signature of a function that has it as a template argument.
    const char* signature;
    /// `State`, or its kind of `Task`.
    TypeKey result;
    /// The object of a member function comes first.
    std::span<const Parameter> parameters;
    /// Calls it, moving from the arguments that it takes by value.
    Frame* (*call)(void* const* arguments);
    /// Where its code is, or something else for a virtual function.
    std::uintptr_t address;
    /// It may be virtual, so that a call of it starts an override.
    bool may_be_overridden;
    /// Those of its parameters and its result.
    std::vector<ListedType> types;
};

template <class Result, class... Ps>
struct FunctionShape {
    static constexpr bool is_coroutine = ValueTraits<Result>::kind == ValueKind::coroutine;
    static constexpr std::array<Parameter, sizeof...(Ps)> parameters{describe_parameter<Ps>()...};

    template <auto Function>
    static Frame* call([[maybe_unused]] void* const* arguments) {
        return [&]<std::size_t... Indices>(std::index_sequence<Indices...>) {
            Result made =
                std::invoke(Function, std::forward<Ps>(*static_cast<std::remove_reference_t<Ps>*>(
                                          arguments[Indices]))...);
            return Access::release(made);
        }(std::index_sequence_for<Ps...>{});
    }

    template <auto Function>
    static ListedFunction list() {
        ListedFunction listed{signature_with_function<Function>(),
                              {&type_tag<Result>},
                              parameters,
                              &call<Function>,
                              0,
                              std::is_member_pointer_v<decltype(Function)>,
                              {}};
        const auto function = Function;
        std::memcpy(&listed.address, static_cast<const void*>(&function), sizeof listed.address);
        (add_parameter_type<Ps>(listed.types), ...);
        add_listed_type<typename ResultOfCoroutine<Result>::type>(listed.types);
        return listed;
    }
};

template <class Result, class... Ps>
FunctionShape<Result, Ps...> shape_of_function(Result (*)(Ps...));
template <class Result, class Class, class... Ps>
FunctionShape<Result, Class&, Ps...> shape_of_function(Result (Class::*)(Ps...));
template <class Result, class Class, class... Ps>
FunctionShape<Result, const Class&, Ps...> shape_of_function(Result (Class::*)(Ps...) const);

template <auto Function>
using ShapeOfFunction = decltype(detail::shape_of_function(Function));

} // namespace costate::detail
