#pragma once

#include <utility>

namespace costate::detail {

/// A list that can be walked from either end, of items that have an `older` and a `newer`.
template <class T>
struct TwoWayList {
    void add(T& item) noexcept {
        item.newer = nullptr;
        item.older = std::exchange(newest, &item);
        (item.older ? item.older->newer : oldest) = &item;
    }

    void remove(T& item) noexcept {
        (item.older ? item.older->newer : oldest) = item.newer;
        (item.newer ? item.newer->older : newest) = item.older;
    }

    T* oldest = nullptr;
    T* newest = nullptr;
};

} // namespace costate::detail
