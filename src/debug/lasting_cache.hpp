#pragma once

#include "memory/lasting_text.hpp"

#include <array>
#include <cstdint>
#include <cstring>

namespace costate::detail::debug {

/// Quick copies of the compiler's names, whose originals go if their code is unloaded.
class LastingCache {
public:
    /// Null for null.
    const char* copy_of(const char* text) {
        if (!text)
            return nullptr;
        const auto hash =
            reinterpret_cast<std::uintptr_t>(text) * std::uint64_t{0x9e3779b97f4a7c15};
        // Other code may have been loaded at that address, so only the text can tell.
        Pair& pair = pairs_[static_cast<std::size_t>(hash >> 54)];
        for (const char* copy : pair) {
            if (copy && std::strcmp(copy, text) == 0)
                return copy;
        }
        pair = {lasting_text(text).c_str(), pair[0]};
        return pair[0];
    }

private:
    using Pair = std::array<const char*, 2>;
    std::array<Pair, 1024> pairs_{};
};

} // namespace costate::detail::debug
