#pragma once

#include <costate/transition.hpp>

#include <algorithm>
#include <cstddef>
#include <map>
#include <set>
#include <span>
#include <string_view>
#include <tuple>
#include <utility>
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

/// One machine's stays that took some time and reach past `since`.
inline std::vector<Stay> stays_in(std::span<const Transition> transitions, Duration since) {
    std::vector<Stay> stays;
    // The indices of the open stays, by depth, region and state.
    std::map<std::tuple<int, int, std::string_view>, std::vector<std::size_t>> open;
    for (const Transition& transition : transitions) {
        if (!transition.from.empty()) {
            auto& left = open[{transition.depth, transition.region, transition.from}];
            if (left.empty()) { // it began before the history does
                stays.push_back(
                    {transition.from, transition.depth, transition.region, since, transition.at});
            } else {
                stays[left.back()].end = transition.at;
                left.pop_back();
            }
        }
        if (!transition.to.empty()) {
            open[{transition.depth, transition.region, transition.to}].push_back(stays.size());
            stays.push_back({transition.to, transition.depth, transition.region, transition.at});
        }
    }
    std::erase_if(stays, [&](const Stay& stay) { return stay.end <= std::max(since, stay.begin); });
    return stays;
}

/// Those stays in lanes: parents above their children, and states that ran side by side one above
/// the other.
inline std::vector<Stay> lay_out(std::span<const Transition> transitions, Duration since) {
    std::vector<Stay> stays = stays_in(transitions, since);
    std::ranges::sort(stays, [](const Stay& a, const Stay& b) {
        return std::tie(a.depth, a.region, a.begin, b.end) <
               std::tie(b.depth, b.region, b.begin, a.end);
    });

    int lanes = 0;
    // The lanes of the current depth and region. A busy one comes with the time it is free again.
    std::set<int> free;
    std::set<std::pair<Duration, int>> busy;
    const Stay* previous = nullptr;
    for (Stay& stay : stays) {
        if (previous && (previous->depth != stay.depth || previous->region != stay.region)) {
            free.clear();
            busy.clear();
        }
        while (!busy.empty() && busy.begin()->first <= stay.begin)
            free.insert(busy.extract(busy.begin()).value().second);
        stay.lane = free.empty() ? lanes++ : free.extract(free.begin()).value();
        busy.emplace(stay.end, stay.lane);
        previous = &stay;
    }
    return stays;
}

} // namespace costate::sfml::detail
