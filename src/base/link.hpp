#pragma once

#include <utility>

namespace costate::detail {

/// The member `link` of an item in a list that any item can leave at once. A list is a `T*`.
template <class T>
struct Link {
    T* next = nullptr;
    /// What points to the item.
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
