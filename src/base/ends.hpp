#pragma once

// An object that ends may own others that end with it, in a chain of any length. Beyond a fixed
// depth, the rest of the chain is postponed until the outermost end, so the stack stays small.

#include <cstddef>
#include <vector>

namespace costate::detail {

/// Exists while a machine, a `Resumable`, an unstarted state, an observer or a scheduler is being
/// ended.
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

    /// If ends are already nested too deep, arranges for the outermost scope to call `end(thing)`
    /// later, and returns true.
    static bool postpones(void (*end)(void*), void* thing) noexcept {
        return innermost && innermost->depth_ >= deepest && postpone({end, thing});
    }

    /// Counts a state that is about to start, and returns how many have started since the first end
    /// was postponed. A chain can be endless only if it keeps starting new states.
    static std::size_t count_start() noexcept {
        return innermost && !outermost().postponed_.empty() ? ++outermost().late_starts_ : 0;
    }

private:
    struct End {
        void (*end)(void*);
        void* thing;
    };

    static EndScope& outermost() noexcept;
    static bool postpone(End end) noexcept;
    void run_postponed() noexcept;

    static constinit thread_local EndScope* innermost;

    EndScope* outer_;
    std::size_t depth_;
    // Only the outermost scope uses these.
    std::vector<End> postponed_;
    std::size_t late_starts_ = 0;
};

} // namespace costate::detail
