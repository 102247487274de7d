#pragma once

#include <costate/inspect.hpp>

#include <cstddef>
#include <cstdint>
#include <deque>
#include <string>
#include <utility>
#include <vector>

namespace costate::sfml::detail {

/// A scheduler's latest transitions, without those that a rewind or a load has undone. Their times
/// cannot tell which those are, since a tick begins at the very time of the snapshot before it.
class History {
public:
    explicit History(Scheduler& scheduler)
        : scheduler_(&scheduler),
          watch_(scheduler.observe([this](const Transition& transition) { add(transition); })) {}
    History(const History&) = delete;
    History& operator=(const History&) = delete;

    [[nodiscard]] Duration now() const noexcept { return scheduler_->now(); }

    /// Oldest first, and without the machine's name. The labels are valid until the next
    /// transition.
    [[nodiscard]] std::vector<Transition> of(const Machine& machine) const {
        const std::uint64_t latest = costate::detail::rewound_counter(*scheduler_);
        const std::uint64_t id = machine.id();
        std::vector<Transition> transitions;
        for (const Entry& entry : entries_) {
            if (entry.transition.id == id && entry.stamp <= latest)
                transitions.emplace_back(entry.transition).label = entry.label;
        }
        return transitions;
    }

private:
    struct Entry {
        std::uint64_t stamp;
        Transition transition;
        std::string label;
    };

    static constexpr std::size_t capacity = 50'000;

    void add(Transition transition) {
        const std::uint64_t stamp = ++costate::detail::rewound_counter(*scheduler_);
        while (!entries_.empty() && entries_.back().stamp >= stamp)
            entries_.pop_back();
        if (entries_.size() == capacity)
            entries_.pop_front();
        names_.put_in(transition);
        // These two are valid only during this call.
        transition.machine = {};
        const std::string_view label = std::exchange(transition.label, {});
        entries_.push_back({stamp, transition, std::string{label}});
    }

    const Scheduler* scheduler_;
    std::deque<Entry> entries_;
    costate::detail::LastingNames names_;
    Watch watch_;
};

} // namespace costate::sfml::detail
