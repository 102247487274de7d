#include "base/ends.hpp"

#include "base/errors.hpp"

namespace costate::detail {

constinit thread_local EndScope* EndScope::innermost = nullptr;

EndScope& EndScope::outermost() noexcept {
    EndScope* scope = innermost;
    while (scope->outer_)
        scope = scope->outer_;
    return *scope;
}

bool EndScope::postpone(End end) noexcept {
    // If there is no memory to postpone it, the caller ends it recursively after all.
    return attempt([&] { outermost().postponed_.push_back(end); }, [] {});
}

void EndScope::run_postponed() noexcept {
    // Loop by index, since each call may add to the vector.
    // NOLINTNEXTLINE(modernize-loop-convert)
    for (std::size_t next = 0; next < postponed_.size(); ++next) {
        const End end = postponed_[next];
        end.end(end.thing);
    }
}

} // namespace costate::detail
