#include <costate/saved.hpp>

#include "machine/history.hpp"
#include "schedule/recorder.hpp"

namespace costate {
namespace detail {

Boxed SavedLocal::recall(const void* offered) {
    RecordedBody* body = recorded_body();
    return body ? body->recall_local(*this, offered) : Boxed{};
}

void SavedLocal::join(void* first_value) noexcept {
    value = first_value;
    RecordedBody* body = recorded_body();
    if (!body)
        return;
    push_front(history_of(body->frame).saved, *this);
    body->note_local(*this);
}

} // namespace detail

bool replaying() noexcept {
    if (detail::RecordedBody* body = detail::recorded_body())
        body->has_guard = true;
    return detail::is_replaying();
}

void checkpoint(std::source_location call) noexcept {
    if (detail::RecordedBody* body = detail::recorded_body())
        body->checkpoint(call);
}

} // namespace costate
