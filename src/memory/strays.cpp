#include "memory/strays.hpp"

#include "base/errors.hpp"
#include "base/immortal.hpp"
#include "memory/arena.hpp"

#include <atomic>
#include <map>
#include <mutex>

namespace costate::detail {
namespace {

struct Strays {
    // Shared by all threads, since a stray belongs to no scheduler yet.
    std::mutex mutex;
    std::map<const void*, Stray> by_key;
};

constinit std::atomic<Strays*> noted_strays{nullptr};

} // namespace

void start_noting_strays() noexcept {
    noted_strays = &immortal<Strays>();
}

void note_stray(const void* key, const Stray& stray) noexcept {
    if (Strays* strays = noted_strays.load(std::memory_order_acquire)) {
        const ArenaScope outside{nullptr};
        const std::scoped_lock lock{strays->mutex};
        attempt([&] { strays->by_key.insert_or_assign(key, stray); }, [] {});
    }
}

void forget_stray(const void* key) noexcept {
    if (Strays* strays = noted_strays.load(std::memory_order_acquire)) {
        const std::scoped_lock lock{strays->mutex};
        strays->by_key.erase(key);
    }
}

std::optional<Stray> find_stray(const Arena& arena) {
    Strays& strays = *noted_strays.load(std::memory_order_acquire);
    const std::scoped_lock lock{strays.mutex};
    for (const auto& [key, stray] : strays.by_key) {
        if (arena.contains(stray.holder))
            return stray;
    }
    return std::nullopt;
}

} // namespace costate::detail
