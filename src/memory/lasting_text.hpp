#pragma once

#include "base/immortal.hpp"
#include "memory/arena.hpp"

#include <mutex>
#include <set>
#include <string>
#include <string_view>

namespace costate::detail {

/// A copy that lasts as long as the process. Equal texts share one, and any thread may ask.
inline const std::string& lasting_text(std::string_view text) {
    struct Texts {
        std::mutex mutex;
        std::set<std::string, std::less<>> all;
    };
    auto& texts = immortal<Texts>();
    const ArenaScope outside{nullptr};
    const std::scoped_lock lock{texts.mutex};
    const auto found = texts.all.find(text);
    return found != texts.all.end() ? *found : *texts.all.emplace(text).first;
}

} // namespace costate::detail
