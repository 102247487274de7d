#include "schedule/notices.hpp"

#include <array>

namespace costate::detail {
namespace {

/// The frozen state at `place`, if there is one. A state that `starts` there has interrupted it,
/// and one that finishes there lets it go on.
const Frame* interrupted_at(const MachineData& machine, const Place& place, bool starts) noexcept {
    if (!machine.extras)
        return nullptr;
    if (place.depth == 0 && !starts)
        return machine.root;
    if (place.depth == 0)
        return machine.pushed() ? machine.pushed()->frame : nullptr;
    for (const ResumableChild* child = machine.newest_child(); child; child = child->older) {
        const Place& own = child->place;
        if (child->frame && own.parent == place.parent && own.depth == place.depth &&
            own.region == place.region)
            return child->frame;
    }
    return nullptr;
}

/// Fills `room` and points to it, unless there is no such function.
const Definition* define(Definition& room, const char* function,
                         std::source_location source) noexcept {
    if (!function)
        return nullptr;
    room = {function, source.function_name(), source.file_name(), source.line(), source.column()};
    return &room;
}

const Definition* define(Definition& room, const Frame* state) noexcept {
    return state ? define(room, state->function, state->source) : nullptr;
}

/// Returns whether there is an observer too.
template <std::invocable<Witness&> Tell>
bool count_notice(SchedulerData& scheduler, Tell tell) noexcept {
    Hooks& hooks = *scheduler.hooks;
    ++hooks.notices;
    const bool has_observer = hooks.observers.tell_witnesses(tell);
    scheduler.rewound_counter = hooks.notices;
    return has_observer;
}

} // namespace

Witness::Witness(SchedulerData& scheduler)
    : scheduler_(&scheduler), subscription_(&scheduler.hooks->observers.attach(nullptr)) {
    subscription_->witness = this;
}

Witness::~Witness() {
    Observers::detach(*subscription_);
}

void report_fault(SchedulerData& scheduler, const MachineData& machine,
                  const Fault& fault) noexcept {
    if (is_observed(scheduler))
        count_notice(scheduler, [&](Witness& witness) { witness.note_fault(machine, fault); });
    scheduler.hooks->faults.report(fault, machine.id);
}

void notify(SchedulerData& scheduler, const MachineData& machine, const Place& place,
            const Departure& from, const Frame* to, const Cause& cause) noexcept {
    const auto tell = [&](Witness& witness) {
        witness.note_transition(machine, place, from, to, cause);
    };
    if (!count_notice(scheduler, tell))
        return;
    const Frame* interrupted =
        !from || from.finished ? interrupted_at(machine, place, !from) : nullptr;
    if (interrupted && !is_started_state(*interrupted))
        interrupted = nullptr;
    std::array<Definition, 4> room{};
    const Transition transition{.at = scheduler.now(),
                                .id = machine.id,
                                .machine = name_of(machine),
                                .parent = plain_name(place.parent),
                                .from = plain_name(from.function),
                                .to = plain_name(to ? to->function : nullptr),
                                .cause = cause.name,
                                .file = from ? from.left_source.file_name() : "",
                                .line = from ? from.line : 0,
                                .waited = cause.waited,
                                .depth = place.depth,
                                .region = place.region,
                                .finished = from.finished,
                                .definitions = {define(room[0], place.parent, place.parent_source),
                                                define(room[1], from.function, from.source),
                                                define(room[2], to), define(room[3], interrupted)},
                                .label = cause.label ? cause.label : ""};
    const HookScope scope{scheduler};
    scheduler.hooks->observers.notify(transition, scheduler.hooks->faults);
}

} // namespace costate::detail
