#include <costate/resumable.hpp>

#include "cancel.hpp"
#include "runner.hpp"

#include <optional>

namespace costate::detail {

void abandon(Body* body) noexcept {
    if (!body)
        return;
    body->abandoned = true;
    Frame* frame = std::exchange(body->frame, nullptr);
    if (!body->machine) {
        if (frame)
            drop(*frame);
        return;
    }

    Record& record = *body->machine;
    Core& core = core_of(&record);
    const Entry entry{core};
    const RecordPin pin{share(&record)};
    if (body->waiter)
        attend(core, record);
    if (!frame)
        return;

    // The child's exit actions count as the machine's own code.
    std::optional<Runner> runner;
    if (!core.is_busy(record))
        runner.emplace(core, record);
    const Departure from{*frame};
    cancel(core, record, *frame, {Label::stop});
    if (from && is_observed(core))
        notify(core, record, body->place, from, nullptr, {Label::stop});
}

} // namespace costate::detail
