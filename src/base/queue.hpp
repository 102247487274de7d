#pragma once

#include <utility>

namespace costate::detail {

/// A first-in, first-out list of items that have a `next`.
template <class T>
struct Queue {
    void push(T& item) noexcept {
        (first ? last->next : first) = &item;
        last = &item;
    }

    void push_front(T& item) noexcept {
        last = first ? last : &item;
        item.next = std::exchange(first, &item);
    }

    T* pop() noexcept { return first ? std::exchange(first, first->next) : nullptr; }

    /// Removes the first item that `matches`.
    template <class Predicate>
    T* take(Predicate matches) noexcept {
        T* before = nullptr;
        for (T* item = first; item; before = std::exchange(item, item->next)) {
            if (!matches(*item))
                continue;
            (before ? before->next : first) = item->next;
            if (item == last)
                last = before;
            return item;
        }
        return nullptr;
    }

    T* first = nullptr;
    T* last = nullptr;
};

} // namespace costate::detail
