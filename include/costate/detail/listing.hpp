#pragma once

// How a load makes a value of a listed type.

#include <costate/detail/listed_function.hpp>
#include <costate/detail/value_type.hpp>
#include <costate/task.hpp>

#include <nlohmann/json.hpp>

#include <concepts>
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

/// Those of a function's parameters and its result.
template <class Result, class... Ps>
std::vector<ListedType> listed_types_of(FunctionShape<Result, Ps...>) {
    std::vector<ListedType> types;
    (add_parameter_type<Ps>(types), ...);
    add_listed_type<typename ResultOfCoroutine<Result>::type>(types);
    return types;
}

} // namespace costate::detail
