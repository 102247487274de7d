#pragma once

#include <costate/transition.hpp>

#include <algorithm>
#include <span>
#include <string_view>
#include <tuple>
#include <vector>

namespace costate::sfml::detail {

/// The time that a machine spent in one state.
struct Stay {
    std::string_view state;
    int depth = 0;
    int region = 0;
    Duration begin{};
    Duration end = Duration::max(); ///< Stays so while the state runs.
    int lane = 0;
};

/// One machine's stays that reach past `since`, in lanes: parents above their children, and states
/// that ran side by side one above the other.
inline std::vector<Stay> lay_out(std::span<const Transition> transitions, Duration since) {
    std::vector<Stay> stays;
    for (const Transition& transition : transitions) {
        if (!transition.from.empty()) {
            const auto left = std::find_if(stays.rbegin(), stays.rend(), [&](const Stay& stay) {
                return stay.end == Duration::max() && stay.state == transition.from &&
                       stay.depth == transition.depth && stay.region == transition.region;
            });
            if (left == stays.rend()) // it began before the history does
                stays.push_back(
                    {transition.from, transition.depth, transition.region, since, transition.at});
            else
                left->end = transition.at;
            std::erase_if(
                stays, [&](const Stay& stay) { return stay.end <= std::max(since, stay.begin); });
        }
        if (!transition.to.empty())
            stays.push_back({transition.to, transition.depth, transition.region, transition.at});
    }

    std::ranges::sort(stays, [](const Stay& a, const Stay& b) {
        return std::tie(a.depth, a.region, a.begin, b.end) <
               std::tie(b.depth, b.region, b.begin, a.end);
    });
    std::vector<const Stay*> last_in_lane;
    for (Stay& stay : stays) {
        auto lane = std::ranges::find_if(last_in_lane, [&](const Stay* last) {
            return last->depth == stay.depth && last->region == stay.region &&
                   last->end <= stay.begin;
        });
        if (lane == last_in_lane.end())
            lane = last_in_lane.insert(lane, nullptr);
        *lane = &stay;
        stay.lane = static_cast<int>(lane - last_in_lane.begin());
    }
    return stays;
}

} // namespace costate::sfml::detail
