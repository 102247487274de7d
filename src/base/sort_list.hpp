#pragma once

#include <cstddef>
#include <utility>

namespace costate::detail {

/// A merge sort that allocates nothing. Removes the first `count` items, at least one, from `list`,
/// and returns them sorted. `next(item)` gives a reference to an item's link.
template <class T, class Next, class Before>
T* take_sorted(T*& list, std::size_t count, Next next, Before before) noexcept {
    if (count == 1) {
        T* only = list;
        list = std::exchange(next(*only), nullptr);
        return only;
    }
    T* some = take_sorted(list, count / 2, next, before);
    T* others = take_sorted(list, count - count / 2, next, before);
    T* merged = nullptr;
    T** tail = &merged;
    while (some && others) {
        T*& earlier = before(*some, *others) ? some : others;
        *tail = std::exchange(earlier, next(*earlier));
        tail = &next(**tail);
    }
    *tail = some ? some : others;
    return merged;
}

template <class T, class Next, class Before>
T* sorted_list(T* list, Next next, Before before) noexcept {
    std::size_t count = 0;
    for (T* item = list; item; item = next(*item))
        ++count;
    return list ? take_sorted(list, count, next, before) : nullptr;
}

} // namespace costate::detail
