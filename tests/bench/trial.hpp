#pragma once

// Times contenders on one workload, and checks that they all do the same work.

#include "crowd.hpp"
#include "session.hpp"

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace bench {

struct TrialPlan {
    std::size_t crowd_size;
    /// Long enough for the agents to have left their first states, in an order of their own.
    int warm_up_ticks;
    /// In each repetition.
    int ticks;
    /// How far checksums may differ, as a fraction.
    double tolerance = 0;
};

struct Entrant {
    /// What follows the group in the measurement's name.
    std::string variant;
    std::function<std::unique_ptr<Crowd>(World&)> make;
};

/// Registers a measurement for each entrant. One throws if its checksum differs from another's.
void add_trials(Session& session, const std::string& group, const TrialPlan& plan,
                const std::vector<Entrant>& entrants);

} // namespace bench
