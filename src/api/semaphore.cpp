#include <costate/detail/claim.hpp>

#include "run/hand_over.hpp"

#include <cstdint>
#include <utility>

namespace costate::detail {

/// Each permit that is out has a share of it.
struct PermitSource final : ServedStock {
    explicit PermitSource(std::size_t permits) noexcept { count = permits; }

    void fill(Claim& claim) noexcept override {
        ++references;
        static_cast<PermitClaim&>(claim).permit.reset(this);
    }
};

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
    ++source.count;
    source.request_hand_over();
}

} // namespace costate::detail
