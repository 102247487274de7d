#include <costate/detail/debug/timeline.hpp>

#include <algorithm>
#include <cstddef>
#include <map>
#include <set>
#include <tuple>
#include <utility>

namespace costate::detail::debug {
namespace {

std::vector<Stay> stays_in(const Past& past) {
    std::vector<Stay> stays;
    // The indices of the open stays, by depth, region and state.
    std::map<std::tuple<int, int, std::string_view>, std::vector<std::size_t>> open;
    for (const Transition& transition : past.transitions) {
        if (!transition.from.empty()) {
            auto& left = open[{transition.depth, transition.region, transition.from}];
            if (left.empty()) { // it began before the history does
                left.push_back(stays.size());
                stays.push_back({transition.from, transition.depth, transition.region, past.since});
            }
            stays[left.back()].end = transition.at;
            stays[left.back()].left_by = &transition;
            left.pop_back();
        }
        if (!transition.to.empty()) {
            open[{transition.depth, transition.region, transition.to}].push_back(stays.size());
            stays.push_back({transition.to, transition.depth, transition.region, transition.at});
        }
    }

    // By name alone, since a `Resumable` may go on in another place than it began in.
    std::map<std::string_view, std::size_t> unmatched;
    for (const Stay& stay : stays)
        unmatched[stay.state] += stay.left_by ? 0 : 1;
    for (const Stay& stay : past.current) {
        if (std::size_t& count = unmatched[stay.state]; count > 0)
            --count;
        else
            stays.push_back({stay.state, stay.depth, stay.region, past.since});
    }
    return stays;
}

} // namespace

std::vector<Stay> lay_out(const Past& past, Duration since) {
    std::vector<Stay> stays = stays_in(past);
    std::erase_if(stays, [&](const Stay& stay) { return stay.end <= std::max(since, stay.begin); });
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

} // namespace costate::detail::debug
