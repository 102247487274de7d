#include <costate/inspect.hpp>

#include "base/utf8.hpp"
#include "inspect/text.hpp"

#include <algorithm>
#include <set>
#include <tuple>
#include <utility>

namespace costate {
namespace {

using detail::Definition;

/// One stay in a state.
struct Stay {
    const Transition* entry;
    /// Null if it is still running.
    const Transition* exit;
    Duration end;
    /// How many stays its machine had before it.
    std::size_t order;
};

std::string json_text(std::string_view text) {
    return detail::escaped(text, [](char c) {
        const bool plain = c >= ' ' && c != '"' && c != '\\';
        return plain ? std::string{} : fmt::format("\\u{:04x}", static_cast<int>(c));
    });
}

std::string microseconds(Duration time) {
    return fmt::format("{}.{:03}", time.count() / 1000, time.count() % 1000);
}

/// One machine's stays, by the time they began. Those still running last until `latest`.
std::vector<Stay> stays_in(const std::vector<const Transition*>& transitions, Duration latest) {
    std::vector<Stay> stays;
    // The indices of the open stays, by depth, region and state.
    std::map<std::tuple<int, int, const Definition*>, std::vector<std::size_t>> open;
    for (const Transition* step : transitions) {
        if (auto& left = open[{step->depth, step->region, step->definitions.from}]; !left.empty()) {
            // After a rewind, a state can be left at an earlier time than it was entered.
            Stay& stay = stays[left.back()];
            stay.exit = step;
            stay.end = std::max(step->at, stay.entry->at);
            left.pop_back();
        }
        if (!step->to.empty()) {
            open[{step->depth, step->region, step->definitions.to}].push_back(stays.size());
            stays.push_back({step, nullptr, latest, stays.size()});
        }
    }
    std::ranges::sort(stays, {},
                      [](const Stay& stay) { return std::pair{stay.entry->at, stay.order}; });
    return stays;
}

/// One machine's tracks. Slices on a track must nest, so states that run side by side spill onto
/// further tracks.
class Tracks {
public:
    [[nodiscard]] std::size_t count() const noexcept { return stacks_.size(); }

    /// Puts `stay` inside its parent if there is room, or else on the first free track. Stays must
    /// come by the time they began.
    std::size_t place(const Stay& stay) {
        close_until(stay.entry->at);
        const std::size_t track = choose(stay);
        innermost_.erase(innermost_of(track));
        stacks_[track].push_back(&stay);
        innermost_.insert(innermost_of(track));
        if (stay.exit)
            ends_.emplace(stay.end, track);
        return track;
    }

private:
    /// The depth, state and end of a track's innermost open stay, and the track.
    using Innermost = std::tuple<int, std::string_view, Duration, std::size_t>;
    /// The depth of a track with no open stay, so that these sort first.
    static constexpr int free_depth = -2;

    std::size_t choose(const Stay& stay) {
        const Transition& entry = *stay.entry;
        const auto parent = innermost_.lower_bound({entry.depth - 1, entry.parent, stay.end, 0});
        if (parent != innermost_.end()) {
            const auto [depth, state, end, track] = *parent;
            if (depth == entry.depth - 1 && state == entry.parent)
                return track;
        }
        if (!innermost_.empty() && std::get<int>(*innermost_.begin()) == free_depth)
            return std::get<std::size_t>(*innermost_.begin());
        stacks_.emplace_back();
        return stacks_.size() - 1;
    }

    void close_until(Duration time) {
        while (!ends_.empty() && ends_.begin()->first <= time) {
            const std::size_t track = ends_.extract(ends_.begin()).value().second;
            innermost_.erase(innermost_of(track));
            std::vector<const Stay*>& open = stacks_[track];
            while (!open.empty() && open.back()->exit && open.back()->end <= time)
                open.pop_back();
            innermost_.insert(innermost_of(track));
        }
    }

    [[nodiscard]] Innermost innermost_of(std::size_t track) const {
        if (stacks_[track].empty())
            return {free_depth, {}, {}, track};
        const Stay& stay = *stacks_[track].back();
        return {stay.entry->depth, stay.entry->to, stay.end, track};
    }

    /// The stays that are open on each track, outermost first.
    std::vector<std::vector<const Stay*>> stacks_;
    std::set<Innermost> innermost_;
    /// When a stay ends, and on which track.
    std::set<std::pair<Duration, std::size_t>> ends_;
};

std::string slice_of(const Stay& stay, std::size_t thread) {
    const std::string left = stay.exit ? fmt::format("{}, {}:{}", detail::cause_of(*stay.exit),
                                                     stay.exit->file, stay.exit->line)
                                       : "still running";
    return fmt::format(
        R"({{"ph":"X","pid":1,"tid":{},"name":"{}","ts":{},"dur":{},"args":{{"left":"{}"}}}})",
        thread, json_text(stay.entry->to), microseconds(stay.entry->at),
        microseconds(stay.end - stay.entry->at), json_text(left));
}

/// An instant on the machine's first track.
std::string instant_of(const Transition& transition, std::size_t thread) {
    const std::string_view end = transition.finished ? "(finished)" : "(ended)";
    const std::string name =
        fmt::format("{}{}-> {}", transition.from, transition.from.empty() ? "" : " ",
                    transition.to.empty() ? end : transition.to);
    const detail::Definitions& states = transition.definitions;
    return fmt::format(
        R"({{"ph":"i","s":"t","cat":"transition","pid":1,"tid":{},"name":"{}","ts":{},"args":{{)"
        R"("from_qualified":"{}","to_qualified":"{}","parent_qualified":"{}",)"
        R"("cause":"{}","label":"{}","file":"{}","line":{},"finished":{}}}}})",
        thread, json_text(name), microseconds(transition.at),
        json_text(detail::qualified_name(states.from)),
        json_text(detail::qualified_name(states.to)),
        json_text(detail::qualified_name(states.parent)), transition.cause,
        json_text(transition.label), json_text(transition.file), transition.line,
        transition.finished);
}

} // namespace

std::string to_chrome_trace(const Trace& trace) {
    std::string out = R"({"displayTimeUnit":"ms","traceEvents":[)";
    const auto add = [&out](const std::string& event) {
        out += (out.back() == '[' ? "\n" : ",\n") + event;
    };

    std::map<std::uint64_t, std::vector<const Transition*>> by_machine;
    Duration latest{};
    for (const Transition& transition : trace.transitions()) {
        by_machine[transition.id].push_back(&transition);
        latest = std::max(latest, transition.at);
    }

    std::size_t first_thread = 1;
    for (const auto& [id, transitions] : by_machine) {
        const std::vector<Stay> stays = stays_in(transitions, latest);
        Tracks tracks;
        for (const Stay& stay : stays)
            add(slice_of(stay, first_thread + tracks.place(stay)));
        for (const Transition* transition : transitions)
            add(instant_of(*transition, first_thread));
        for (std::size_t track = 0; track < std::max<std::size_t>(tracks.count(), 1); ++track) {
            add(fmt::format(
                R"({{"ph":"M","pid":1,"tid":{},"name":"thread_name","args":{{"name":"{}{}"}}}})",
                first_thread++, json_text(transitions.front()->machine),
                track == 0 ? "" : fmt::format(" ({})", track + 1)));
        }
    }
    return out + "\n]}\n";
}

} // namespace costate
