#pragma once

#include <cstddef>
#include <new>

namespace costate::detail {

/// The process's one `T`. It is never destroyed, since a static object may use it at any time.
template <class T>
T& immortal() noexcept {
    alignas(T) static std::byte storage[sizeof(T)];
    static T& instance = *::new (static_cast<void*>(storage)) T;
    return instance;
}

} // namespace costate::detail
