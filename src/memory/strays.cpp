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
    struct Stray {
        const Frame* frame;
        const void* holder;
    };

    // Shared by all threads, since a stray belongs to no scheduler yet.
    std::mutex mutex;
    std::map<const void*, Stray> by_block;
};

constinit std::atomic<Strays*> noted_strays{nullptr};

} // namespace

void start_noting_strays() noexcept {
    noted_strays = &immortal<Strays>();
}

void note_stray(const void* block, const Frame* frame, const void* holder) noexcept {
    Strays* strays = noted_strays.load(std::memory_order_acquire);
    if (!strays)
        return;
    const std::scoped_lock lock{strays->mutex};
    if (holder)
        attempt([&] { strays->by_block[block] = {frame, holder}; }, [] {});
    else
        strays->by_block.erase(block);
}

std::optional<const Frame*> find_stray(const Arena& arena) {
    Strays& strays = *noted_strays.load(std::memory_order_acquire);
    const std::scoped_lock lock{strays.mutex};
    for (const auto& [block, stray] : strays.by_block) {
        if (arena.contains(stray.holder))
            return stray.frame;
    }
    return std::nullopt;
}

} // namespace costate::detail
