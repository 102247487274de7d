#include "schedule/notices.hpp"

namespace costate::detail {

void notify(Core& core, const Record& record, const Place& place, const Departure& from,
            const Frame* to, const Cause& cause) noexcept {
    const bool timed = cause.label == Label::after || cause.label == Label::over;
    core.hooks->notify({.at = core.now(),
                        .id = record.id,
                        .machine = name_of(record),
                        .parent = plain_name(place.parent),
                        .from = plain_name(from.function),
                        .to = plain_name(to ? to->function : nullptr),
                        .cause = name_of(cause.label),
                        .file = from ? from.file : "",
                        .line = from ? from.line : 0,
                        .waited = timed ? cause.waited : Duration::zero(),
                        .depth = place.depth,
                        .region = place.region,
                        .finished = cause.finished});
}

} // namespace costate::detail
