#pragma once

// What a `Saves` learns of a type from its `fields`.

#include <costate/detail/assign.hpp>
#include <costate/detail/listing.hpp>
#include <costate/roster.hpp>

#include <concepts>
#include <cstddef>
#include <memory>
#include <memory_resource>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace costate::detail {

/// What can be done with a field of data.
struct DataType {
    std::size_t size;
    std::size_t alignment;
    /// It is a few plain bytes, which are cheaper to copy than to share.
    bool is_small;
    bool (*is_same)(const void* a, const void* b);
    /// The copy of a `std::pmr` container uses `memory`, unless that is null.
    Box* (*copy)(const void* from, std::pmr::memory_resource* memory);
    void (*assign)(void* to, const void* from, Displaced& displaced);
};

template <class T>
inline constexpr DataType data_type{
    sizeof(T),
    alignof(T),
    std::is_trivially_copyable_v<T> && sizeof(T) <= 32 && alignof(T) <= alignof(void*),
    [](const void* a, const void* b) {
        return detail::is_same_data(*static_cast<const T*>(a), *static_cast<const T*>(b));
    },
    [](const void* from, [[maybe_unused]] std::pmr::memory_resource* memory) -> Box* {
        const T& value = *static_cast<const T*>(from);
        using Allocator = std::pmr::polymorphic_allocator<>;
        if constexpr (std::uses_allocator_v<T, Allocator>) {
            if (memory)
                return new BoxOf<T>{std::in_place,
                                    std::make_obj_using_allocator<T>(Allocator{memory}, value)};
        }
        return new BoxOf<T>{std::in_place, value};
    },
    [](void* to, const void* from, Displaced& displaced) {
        detail::assign_data(*static_cast<T*>(to), *static_cast<const T*>(from), displaced);
    }};

struct Layout;

/// Gives the layout of a type, which it learns from the first object that it is given.
using LayoutOf = const Layout& (*)(void* object);

struct LayoutEntry {
    /// The keys that lead to it, joined by '/'. It is empty for the object itself.
    std::string key;
    const ValueType* type;
    /// Null unless it is data.
    const DataType* data = nullptr;
    /// Null unless it is a roster.
    LayoutOf members = nullptr;
    /// Where a copy of the object's data has it: an offset if it is small, and else an index.
    std::size_t slot = 0;
};

struct Layout {
    /// Refuses a key that it has already, or that JSON cannot hold.
    void add(LayoutEntry entry);

    std::size_t object_size;
    /// Writes where each entry of that object is, while there is room. Returns how many it has.
    std::size_t (*locate)(void* object, std::span<void*> addresses);
    /// The object, and then its fields, each followed by its own.
    std::vector<LayoutEntry> entries = {};
    /// Those of its data and its events.
    std::vector<ListedType> types = {};
    /// What a copy of its data takes.
    std::size_t large_fields = 0;
    std::size_t small_bytes = 0;
};

template <class T, class Lister>
concept ListsOwnFields = requires(T& object, Lister& f) { object.fields(f); };

template <class T, class Lister>
concept HasFields =
    ListsOwnFields<T, Lister> || requires(T& object, Lister& f) { fields(f, object); };

template <class T, class Lister>
void list_fields(Lister& f, T& object) {
    if constexpr (ListsOwnFields<T, Lister>)
        object.fields(f);
    else if constexpr (HasFields<T, Lister>)
        fields(f, object);
}

template <class T>
constexpr bool is_data() noexcept {
    constexpr ValueKind kind = value_type<T, false>.kind;
    if constexpr (!std::copyable<T> || std::is_pointer_v<T>)
        return false;
    else if constexpr (kind == ValueKind::optional)
        return is_data<typename T::value_type>();
    else if constexpr (kind == ValueKind::other)
        return JsonConvertible<T>;
    else
        return kind <= ValueKind::string;
}

/// The `f` that finds where an object's fields are.
struct Locator {
    template <class T>
    void operator()(std::string_view, T& field) {
        if (count < addresses.size())
            addresses[count] =
                const_cast<void*>(static_cast<const void*>(detail::address_of(field)));
        ++count;
        detail::list_fields(*this, field);
    }

    std::span<void*> addresses;
    std::size_t count = 0;
};

template <class T>
const Layout& layout_of(void* object);

/// The `f` that learns their keys and types.
struct Describer {
    template <class T>
    void operator()(std::string_view key, T& field) {
        constexpr ValueKind kind = ValueTraits<T>::kind;
        Describer inner{layout, path.empty() ? std::string{key} : path + '/' + std::string{key}};
        LayoutEntry entry{inner.path, &value_type<T, false>};
        if constexpr (std::is_const_v<T>) {
            static_assert(always_false<T>,
                          "costate: a load assigns each field, so none can be const, and nor can "
                          "the function fields. Leave a constant out");
        } else if constexpr (kind == ValueKind::roster) {
            entry.members = &layout_of<typename ValueTraits<T>::Inner>;
        } else if constexpr (kind >= ValueKind::stopwatch) {
            add_listed_type<T>(layout.types);
        } else if constexpr (!HasFields<T, Describer>) {
            static_assert(is_data<T>(),
                          "costate: a field is data, one of the library's objects, a Roster, or a "
                          "type with fields of its own. Give this type a function fields, or make "
                          "it copyable with to_json and from_json. In place of a pointer, keep an "
                          "Id or an index");
            if constexpr (is_data<T>()) {
                entry.type = &value_type<T>;
                entry.data = &data_type<T>;
                add_listed_type<T>(layout.types);
            }
        }
        layout.add(std::move(entry));
        detail::list_fields(inner, field);
    }

    Layout& layout;
    std::string path;
};

template <class T>
const Layout& layout_of(void* object) {
    static const Layout layout = [object] {
        Layout made{sizeof(T), [](void* located, std::span<void*> addresses) {
                        Locator locator{addresses};
                        locator({}, *static_cast<T*>(located));
                        return locator.count;
                    }};
        Describer{made, {}}({}, *static_cast<T*>(object));
        return made;
    }();
    return layout;
}

} // namespace costate::detail
