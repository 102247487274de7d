#pragma once

// How a load makes a listed state. It needs no JSON, so a file of states can list its own.

#include <costate/detail/promise.hpp>
#include <costate/detail/value_type.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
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
                              std::is_member_pointer_v<decltype(Function)>};
        const auto function = Function;
        std::memcpy(&listed.address, static_cast<const void*>(&function), sizeof listed.address);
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

namespace costate {

/// A function or member function that returns a `State` or a `Task`. A lambda cannot be listed.
template <auto Function>
concept Listable = detail::ShapeOfFunction<Function>::is_coroutine;

} // namespace costate
