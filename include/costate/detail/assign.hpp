#pragma once

// How a load compares values, and assigns one so that references into a container stay valid.

#include <costate/detail/value_type.hpp>

#include <concepts>
#include <cstddef>
#include <cstring>
#include <type_traits>
#include <utility>

namespace costate::detail {

/// Keeps the storage that a load's assignments give up, since a replayed state may point into it.
class Displaced {
public:
    virtual void keep(Boxed owner) = 0;
    virtual void note_storage(const void* begin, std::size_t size) = 0;

    /// Whether to keep the elements that an assignment removes. They may simply go if the game had
    /// removed them too.
    bool keeps_removed = true;

protected:
    ~Displaced() = default;
};

template <class T>
concept StdContainer = requires(const T& container) {
    typename T::allocator_type;
    container.size();
    *container.begin();
};

/// A `std::vector` or a `std::string`.
template <class T>
concept StdArray = StdContainer<T> && requires(T& array) {
    array.data();
    array.reserve(array.capacity());
};

/// A `std::map`, `std::set` or the unordered kind of either.
template <class T>
concept StdNodes =
    StdContainer<T> && requires(T& nodes) { nodes.insert(nodes.extract(nodes.begin())).inserted; };

template <class T>
concept StdPair = requires {
    requires std::same_as<T, std::pair<typename T::first_type, typename T::second_type>>;
};

/// Whether the `==` of `T` compiles. The standard's templates claim one whatever they hold.
template <class T>
inline constexpr bool has_equality = std::equality_comparable<T>;
template <template <class...> class Template, class... Ts>
inline constexpr bool has_equality<Template<Ts...>> =
    std::equality_comparable<Template<Ts...>> && (has_equality<Ts> && ...);

/// A JSON value looks like a container, but one that is a number holds itself.
template <class T>
concept HasItems = !requires { typename T::json_pointer; } && requires(const T& container) {
    typename T::value_type;
    container.size();
    *container.begin();
};

/// False if they differ, or if that cannot be told.
template <class T>
bool is_same_data(const T& a, const T& b) {
    if constexpr (std::is_trivially_copyable_v<T>) {
        const auto* first = static_cast<const void*>(detail::address_of(a));
        const auto* second = static_cast<const void*>(detail::address_of(b));
        return std::memcmp(first, second, sizeof(T)) == 0; // NOLINT(bugprone-sizeof-expression)
    } else if constexpr (StdPair<T>) {
        return detail::is_same_data(a.first, b.first) && detail::is_same_data(a.second, b.second);
    } else if constexpr (ValueTraits<T>::kind == ValueKind::optional) {
        return a && b ? detail::is_same_data(*a, *b) : !a && !b;
    } else if constexpr (HasItems<T>) {
        if (a.size() != b.size() || a.size() == 0)
            return a.size() == b.size();
        for (auto other = b.begin(); const typename T::value_type& item : a) {
            if (!detail::is_same_data<typename T::value_type>(item, *other++))
                return false;
        }
        return true;
    } else if constexpr (has_equality<T> || requires { typename T::json_pointer; }) {
        return a == b;
    } else {
        return false;
    }
}

template <class T>
void note_storage_of(const T& value, Displaced& displaced) {
    if constexpr (StdPair<T>) {
        detail::note_storage_of(value.second, displaced);
    } else if constexpr (StdArray<T> || StdNodes<T>) {
        for (const auto& item : value) {
            if constexpr (StdNodes<T>)
                displaced.note_storage(detail::address_of(item), sizeof item);
            detail::note_storage_of(item, displaced);
        }
        if constexpr (StdArray<T>)
            displaced.note_storage(value.data(), value.size() * sizeof(typename T::value_type));
    }
}

/// Moves the value's storage out of the way. Returns where the value is then.
template <class T>
T& displace(T& value, Displaced& displaced) {
    auto* box = new BoxOf<T>{std::in_place, std::move(value)};
    displaced.keep(Boxed{box});
    return box->kept;
}

/// Assigns only what differs.
template <class T>
void assign_data(T& to, const T& from, Displaced& displaced);

template <StdArray T>
void assign_array(T& to, const T& from, Displaced& displaced) {
    if (from.size() > to.capacity()) {
        T& old = detail::displace(to, displaced);
        displaced.note_storage(old.data(), old.size() * sizeof(typename T::value_type));
        to.clear();
        to.reserve(from.size());
        for (auto& item : old)
            to.push_back(std::move(item));
    }
    for (; to.size() > from.size(); to.pop_back()) {
        if constexpr (StdContainer<typename T::value_type>) {
            if (displaced.keeps_removed)
                detail::note_storage_of(detail::displace(to.back(), displaced), displaced);
        }
    }
    for (std::size_t index = 0; index < from.size(); ++index) {
        if (index < to.size())
            detail::assign_data(to[index], from[index], displaced);
        else
            to.push_back(from[index]);
    }
}

template <StdNodes T>
void assign_nodes(T& to, const T& from, Displaced& displaced) {
    constexpr bool is_map = requires { typename T::mapped_type; };
    const auto key_of = [](const auto& item) -> const typename T::key_type& {
        if constexpr (is_map)
            return item.first;
        else
            return item; // NOLINT(bugprone-return-const-ref-from-parameter): it is a set's.
    };
    T removed(to.get_allocator());
    for (auto item = to.begin(); item != to.end();) {
        if (const auto each = item++; from.count(key_of(*each)) == 0)
            removed.insert(to.extract(each));
    }
    if (displaced.keeps_removed && !removed.empty())
        detail::note_storage_of(detail::displace(removed, displaced), displaced);
    for (const auto& item : from) {
        [[maybe_unused]] const auto [place, is_new] = to.insert(item);
        if constexpr (is_map)
            detail::assign_data(place->second, item.second, displaced);
    }
}

template <class T>
void assign_data(T& to, const T& from, Displaced& displaced) {
    if (detail::is_same_data(to, from))
        return;
    if constexpr (StdArray<T>) {
        detail::assign_array(to, from, displaced);
    } else if constexpr (StdNodes<T>) {
        detail::assign_nodes(to, from, displaced);
    } else if constexpr (ValueTraits<T>::kind == ValueKind::optional) {
        if (to && from)
            detail::assign_data(*to, *from, displaced);
        else
            to = from;
    } else {
        to = from;
    }
}

} // namespace costate::detail
