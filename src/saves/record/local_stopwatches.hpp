#pragma once

#include "machine/frames.hpp"
#include "schedule/scheduler_data.hpp"

#include <costate/stopwatch.hpp>

#include <algorithm>
#include <cstdint>
#include <set>
#include <vector>

namespace costate::detail {

/// Finds the started stopwatches in frames. A field that is one has no past, so a replay may copy
/// another than the state did, and a load compares them.
class LocalStopwatches {
public:
    explicit LocalStopwatches(const SchedulerData& scheduler) {
        for (const StopwatchPlace* each = scheduler.stopwatches; each; each = each->links.next)
            all_.insert(each->address);
    }

    /// In ascending order.
    [[nodiscard]] std::vector<std::int64_t> starts_in(Frame& frame) const {
        std::vector<std::int64_t> starts;
        for (auto each = all_.lower_bound(block_of(frame));
             each != all_.end() && lies_in(*each, storage_of(frame)); ++each)
            starts.push_back(Access::start(*static_cast<const Stopwatch*>(*each)).count());
        std::ranges::sort(starts);
        return starts;
    }

private:
    std::set<const void*> all_;
};

} // namespace costate::detail
