#include <costate/detail/claim.hpp>

#include "objects/sync/stocks.hpp"

#include <cstdint>
#include <utility>

namespace costate::detail {

Channel* make_semaphore(SchedulerData& scheduler, std::intmax_t permits) {
    if (!std::in_range<std::size_t>(permits)) {
        refuse("a Semaphore was given a negative or overflowing number of permits. Pass zero or "
               "more, and check the arithmetic that gives it");
    }
    const ArenaScope scope{&scheduler};
    return new PermitSource{static_cast<std::size_t>(permits)};
}

void drop(PermitSource& source) noexcept {
    const Owned<Channel> share{&source};
    source.overdrawn > 0 ? --source.overdrawn : ++source.count;
    source.request_hand_over();
}

} // namespace costate::detail
