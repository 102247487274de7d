#include "schedule/recorder.hpp"

#include "machine/frames.hpp"
#include "schedule/events.hpp"

#include <utility>

namespace costate::detail {

constinit thread_local RecordedBody* innermost_body = nullptr;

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

SkippedScope::SkippedScope(Skipped call, bool may_run) noexcept : body_(recorded_body()) {
    if (!body_) [[likely]]
        return;
    if (std::exchange(body_->is_in_skipped, true))
        body_ = nullptr;
    else
        body_->begin_skipped(call, may_run);
}

SkippedScope::~SkippedScope() {
    if (body_) [[unlikely]] {
        body_->end_skipped();
        body_->is_in_skipped = false;
    }
}

bool is_replaying() noexcept {
    return current_scheduler() && current_scheduler()->is_replaying();
}

} // namespace costate::detail
