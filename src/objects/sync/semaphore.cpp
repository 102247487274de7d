#include "objects/sync/semaphore.hpp"

#include "objects/sync/stock.hpp"
#include "schedule/listeners.hpp"
#include "waits/wait_type.hpp"

#include <costate/detail/claim.hpp>

#include <fmt/format.h>

#include <cstdint>
#include <utility>

namespace costate::detail {
namespace {

bool begin_acquire(SchedulerData& scheduler, MachineData& machine, Wait& wait) {
    auto& claim = static_cast<Claim&>(wait);
    check_scheduler(scheduler, claim, *claim.stock, "a Semaphore");
    // A hand-over is counted in the extras, and must not fail for want of memory.
    if (stock_of(claim).spare() == 0)
        machine.need_extras();
    return take_or_enrol(machine, claim);
}

void give_permit_back(Wait& wait) noexcept {
    static_cast<PermitClaim&>(wait).permit.reset(nullptr);
}

constexpr ResultType permit_result{.put = [](Wait& wait, void*) {
    auto& claim = static_cast<PermitClaim&>(wait);
    claim.permit.reset(static_cast<PermitSource&>(stock_of(claim)).take_regardless());
}};

} // namespace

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

bool ask_has_permit(const PermitSource* source) noexcept {
    return answer(Query::has_permit, {}, [source] { return source != nullptr; });
}

// A load does not set the count: each `Permit` that it makes takes one.
void PermitSource::fields(Fields& fields) {
    std::uint64_t out = held();
    fields.count("held", out);
}

std::string PermitSource::find_mismatch(Fields& fields) {
    std::uint64_t out = 0;
    fields.count("held", out);
    if (fields.job == Fields::Job::check || out == held())
        return {};
    return fmt::format("had {} permits out, and now has {}. Name each Permit that the game keeps "
                       "outside its states, and make a local that holds one from one checkpoint to "
                       "the next Saved",
                       out, held());
}

const WaitType wait_types::acquire = as_claim({.name = "acquire",
                                               .size = sizeof(PermitClaim),
                                               .begin = begin_acquire,
                                               .give_back = give_permit_back,
                                               .result = &permit_result});

} // namespace costate::detail
