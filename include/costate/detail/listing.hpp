#pragma once

// How a load makes a listed state, or a value of a listed type.

#include <costate/detail/promise.hpp>
#include <costate/detail/value_type.hpp>

#include <nlohmann/json.hpp>

#include <array>
#include <cstddef>
#include <functional>
#include <span>
#include <type_traits>
#include <utility>

namespace costate::detail {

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
        return {&value_type<T, std::is_trivially_copyable_v<T>>, true};
    else
        return {&value_type<T, false>, true};
}

struct ListedFunction {
    /// The compiler's signature of a function that has it as a template argument.
    const char* signature;
    /// `State`, or its kind of `Task`.
    TypeId result;
    /// The object of a member function comes first.
    std::span<const Parameter> parameters;
    /// Calls it, moving from the arguments that it takes by value.
    Frame* (*call)(void* const* arguments);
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
    static ListedFunction list() noexcept {
        return {signature_with_function<Function>(), &signature_with<Result>, parameters,
                &call<Function>};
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

struct ListedType {
    TypeId id;
    nlohmann::json (*to_json)(const void* value);
    Box* (*from_json)(const nlohmann::json& json);

    template <class T>
    static ListedType of() {
        return {&signature_with<T>,
                [](const void* value) { return nlohmann::json(*static_cast<const T*>(value)); },
                [](const nlohmann::json& json) -> Box* {
                    return new BoxOf<T>{std::in_place, json.get<T>()};
                }};
    }
};

} // namespace costate::detail
