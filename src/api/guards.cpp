#include <costate/detail/guard.hpp>

#include "machine/guards.hpp"
#include "schedule/scheduler_data.hpp"

#include <costate/detail/recording.hpp>

#include <exception>
#include <string>

namespace costate::detail {

Guard::Guard(const char* name, Switch on_switch) : switched(on_switch) {
    SchedulerData* scheduler = current_scheduler();
    Frame* frame = running_frame();
    if (!frame) {
        refuse(std::string{name} +
               " was called outside the body of a state or task. Make its result "
               "a local of one; elsewhere, use on_exit");
    }
    list = &need_guards(*frame);
    list->add(*this);
    if (!std::exchange(scheduler->has_guards, true))
        scheduler->active->unwinding = std::uncaught_exceptions();
}

Guard::~Guard() {
    if (list)
        list->remove(*this);
}

bool Guard::is_cancelled() const noexcept {
    if (!list || is_replaying())
        return false;
    if (list->frame->progress == Progress::waiting)
        return true;
    // The frame may have been resumed by a destructor that some other exception is running.
    return running_frame() == list->frame &&
           std::uncaught_exceptions() > current_scheduler()->active->unwinding;
}

} // namespace costate::detail
