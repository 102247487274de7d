#include <costate/saved.hpp>

#include "machine/history.hpp"
#include "schedule/recorder.hpp"

namespace costate {
namespace detail {

Boxed SavedLocal::recall() const {
    RecordedBody* body = recorded_body();
    return body ? body->recall(Query::saved, {}, *type) : Boxed{};
}

void SavedLocal::join(void* first_value) noexcept {
    value = first_value;
    RecordedBody* body = recorded_body();
    if (!body)
        return;
    push_front(history_of(body->frame).saved, *this);
    body->note(Query::saved, {}, *type, value);
}

} // namespace detail

bool replaying() noexcept {
    return detail::is_replaying();
}

void checkpoint(std::source_location call) noexcept {
    if (detail::RecordedBody* body = detail::recorded_body())
        body->checkpoint(call);
}

} // namespace costate
