#include "base/ends.hpp"

#include "base/errors.hpp"

namespace costate::detail {

constinit thread_local EndScope* EndScope::innermost = nullptr;
constinit thread_local bool EndScope::has_postponed = false;
constinit thread_local std::size_t EndScope::late_starts = 0;

bool EndScope::postpone(End end) noexcept {
    EndScope* outermost = innermost;
    while (outermost->outer_)
        outermost = outermost->outer_;
    // If there is no memory to postpone it, the caller ends it recursively after all.
    if (!attempt([&] { outermost->postponed_.push_back(end); }, [] {}))
        return false;
    has_postponed = true;
    return true;
}

void EndScope::run_postponed() noexcept {
    // Loop by index, since each call may add to the vector.
    // NOLINTNEXTLINE(modernize-loop-convert)
    for (std::size_t next = 0; next < postponed_.size(); ++next) {
        const End end = postponed_[next];
        end.end(end.thing);
    }
    has_postponed = false;
    late_starts = 0;
}

} // namespace costate::detail
