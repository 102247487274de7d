#pragma once

#include <costate/detail/config.hpp>

#include <cstddef>
#include <utility>

namespace costate::detail {

template <std::size_t Index, class T>
struct PackItem {
    T item;
};

template <class Indices, class... Ts>
struct IndexedPack;

template <std::size_t... Indices, class... Ts>
struct IndexedPack<std::index_sequence<Indices...>, Ts...> : PackItem<Indices, Ts>... {
    template <class F>
    decltype(auto) apply(F&& fn) {
        return std::forward<F>(fn)(PackItem<Indices, Ts>::item...);
    }
};

/// A tuple that is an aggregate, so its items are built in place, and is quick to compile.
template <class... Ts>
using Pack = IndexedPack<std::index_sequence_for<Ts...>, Ts...>;

template <std::size_t Index, class T>
T& item_at(PackItem<Index, T>& pack) noexcept {
    return pack.item;
}

} // namespace costate::detail
