#pragma once

#include <memory>

namespace costate::detail {

struct Dropper {
    template <class T>
    void operator()(T* owned) const noexcept {
        drop(*owned);
    }
};

/// As `Owned`, for the library's own code, which is never under a `co_await`.
template <class T>
using Unique = std::unique_ptr<T, Dropper>;

} // namespace costate::detail
