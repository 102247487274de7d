#pragma once

// What ends may own other things that end with it, in a chain of any length. Past a depth, the rest
// of the chain waits for the outermost end, so the stack stays small.

#include <cstddef>
#include <vector>

namespace costate::detail {

/// Spans the end of a machine, a `Resumable`, an unstarted state, an observer or a scheduler.
class EndScope {
public:
    static constexpr std::size_t deepest = 64;

    EndScope() noexcept : outer_(innermost), depth_(outer_ ? outer_->depth_ + 1 : 1) {
        innermost = this;
    }
    EndScope(const EndScope&) = delete;
    EndScope& operator=(const EndScope&) = delete;

    ~EndScope() {
        if (!postponed_.empty()) [[unlikely]]
            run_postponed();
        innermost = outer_;
    }

    /// If ends are nested too deep for another, has the outermost call `end(thing)` and returns
    /// true.
    static bool postpones(void (*end)(void*), void* thing) noexcept {
        return innermost && innermost->depth_ >= deepest && postpone({end, thing});
    }

    /// Counts a state that is to start, and returns how many have since ends first had to wait.
    /// Only new states can keep a chain from running out.
    static std::size_t count_start() noexcept { return has_postponed ? ++late_starts : 0; }

private:
    struct End {
        void (*end)(void*);
        void* thing;
    };

    static bool postpone(End end) noexcept;
    void run_postponed() noexcept;

    static constinit thread_local EndScope* innermost;
    static constinit thread_local bool has_postponed;
    static constinit thread_local std::size_t late_starts;

    EndScope* outer_;
    std::size_t depth_;
    std::vector<End> postponed_;
};

} // namespace costate::detail
