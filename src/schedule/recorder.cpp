#include "schedule/recorder.hpp"

#include "machine/frames.hpp"
#include "schedule/events.hpp"

#include <utility>

namespace costate::detail {

constinit thread_local RecordedBody* innermost_body = nullptr;
COSTATE_SHARE_VARIABLE(innermost_body)

std::atomic<std::size_t>& recorded_bodies() noexcept {
    static constinit std::atomic<std::size_t> count{0};
    return count;
}

void resume_recorded(SchedulerData& scheduler, Frame& frame) noexcept {
    if (Recorder* recorder = scheduler.hooks->recorder)
        return recorder->resume(frame);
    // The `Saves` has gone. The history would have a gap from here on, so it is given up.
    frame.recorded = false;
    resume_coroutine(frame);
}

void note_channel(Channel& channel, const ChannelType& type, void* handle) noexcept {
    data_of(&channel).type = &type;
    list_object(scheduler_of(&channel), data_of(&channel).identity, type.kind, &channel);
    note_made(type.kind, &channel, handle);
}

UnrecordedScope::UnrecordedScope() noexcept : outer_(std::exchange(innermost_body, nullptr)) {}

UnrecordedScope::~UnrecordedScope() {
    innermost_body = outer_;
}

namespace {

COSTATE_RARE RecordedBody* begin_skipped(Skipped call, bool may_run) noexcept {
    RecordedBody* body = recorded_body();
    if (!body || std::exchange(body->is_in_skipped, true))
        return nullptr;
    body->begin_skipped(call, may_run);
    return body;
}

COSTATE_RARE void end_skipped(RecordedBody& body) noexcept {
    body.end_skipped();
    body.is_in_skipped = false;
}

} // namespace

SkippedScope::SkippedScope(Skipped call, bool may_run) noexcept
    : body_(innermost_body ? begin_skipped(call, may_run) : nullptr) {}

SkippedScope::~SkippedScope() {
    if (body_) [[unlikely]]
        end_skipped(*body_);
}

bool is_replaying() noexcept {
    return current_scheduler() && current_scheduler()->is_replaying();
}

} // namespace costate::detail
