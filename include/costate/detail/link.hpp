#pragma once

#include <costate/detail/config.hpp>

#include <utility>

namespace costate::detail {

/// The `links` member of an item in an intrusive list, which any item can leave in constant time.
/// The list itself is a `T*` to its first item.
template <class T>
struct Links {
    T* next = nullptr;
    /// The pointer that points to this item: the list's head, or the previous item's `next`.
    T** place = nullptr;
};

template <class T>
void push_front(T*& list, T& item) noexcept {
    item.links = {std::exchange(list, &item), &list};
    if (item.links.next)
        item.links.next->links.place = &item.links.next;
}

template <class T>
void leave_list(T& item) noexcept {
    *item.links.place = item.links.next;
    if (item.links.next)
        item.links.next->links.place = item.links.place;
}

/// The same for an item that may be in no list. After this it is in none.
template <class T>
void leave_any_list(T& item) noexcept {
    if (item.links.place)
        leave_list(item);
    item.links = {};
}

} // namespace costate::detail
