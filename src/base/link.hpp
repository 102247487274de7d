#pragma once

#include <utility>

namespace costate::detail {

/// The `link` member of an item in an intrusive list, which any item can leave in constant time.
/// The list itself is a `T*` to its first item.
template <class T>
struct Link {
    T* next = nullptr;
    /// The pointer that points to this item: the list's head, or the previous item's `next`.
    T** place = nullptr;
};

template <class T>
void push_front(T*& list, T& item) noexcept {
    item.link = {std::exchange(list, &item), &list};
    if (item.link.next)
        item.link.next->link.place = &item.link.next;
}

template <class T>
void leave_list(T& item) noexcept {
    *item.link.place = item.link.next;
    if (item.link.next)
        item.link.next->link.place = item.link.place;
}

} // namespace costate::detail
