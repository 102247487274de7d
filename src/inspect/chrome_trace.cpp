#include <costate/inspect.hpp>

#include "inspect/text.hpp"

#include <algorithm>

namespace costate {
namespace {

/// One stay in a state.
struct Stay {
    const Transition* entry;
    /// Null if it is still running.
    const Transition* exit;
    Duration end;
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

/// Each machine's stays, in the order they began. Those still running last until the trace's end.
std::map<std::uint64_t, std::vector<Stay>> stays_in(const Trace& trace) {
    Duration latest{};
    for (const Transition& transition : trace.transitions())
        latest = std::max(latest, transition.at);

    std::map<std::uint64_t, std::vector<Stay>> stays;
    std::map<std::uint64_t, std::vector<std::size_t>> running;
    for (const Transition& transition : trace.transitions()) {
        std::vector<Stay>& own = stays[transition.id];
        std::vector<std::size_t>& open = running[transition.id];
        const auto left = std::find_if(open.rbegin(), open.rend(), [&](std::size_t index) {
            const Transition& entry = *own[index].entry;
            return entry.to == transition.from && entry.depth == transition.depth &&
                   entry.region == transition.region;
        });
        if (left != open.rend()) {
            // After a rewind, a state can be left at an earlier time than it was entered.
            Stay& stay = own[*left];
            stay = {stay.entry, &transition, std::max(transition.at, stay.entry->at)};
            open.erase(std::next(left).base());
        }
        if (!transition.to.empty()) {
            open.push_back(own.size());
            own.push_back({&transition, nullptr, latest});
        }
    }
    return stays;
}

/// Slices on one track must nest, so states that run side by side spill onto further tracks.
/// Each track is the stack of the stays that are open on it.
std::size_t choose_track(std::vector<std::vector<const Stay*>>& tracks, const Stay& stay) {
    for (std::size_t index = 0;; ++index) {
        if (index == tracks.size())
            tracks.emplace_back();
        std::vector<const Stay*>& open = tracks[index];
        const auto is_over = [&stay](const Stay& other) {
            return other.exit && other.end <= stay.entry->at;
        };
        while (!open.empty() && is_over(*open.back()))
            open.pop_back();
        if (open.empty() ||
            (open.back()->entry->depth < stay.entry->depth &&
             open.back()->entry->at <= stay.entry->at && open.back()->end >= stay.end)) {
            open.push_back(&stay);
            return index;
        }
    }
}

std::string slice_of(const Stay& stay, std::size_t thread) {
    const std::string left = stay.exit ? fmt::format("{}, {}:{}", detail::cause_of(*stay.exit),
                                                     stay.exit->file, stay.exit->line)
                                       : "still running";
    return fmt::format(
        R"({{"ph":"X","pid":1,"tid":{},"name":"{}","ts":{},"dur":{},"args":{{"left":"{}"}}}})",
        thread, json_text(stay.entry->to), microseconds(stay.entry->at),
        microseconds(stay.end - stay.entry->at), json_text(left));
}

} // namespace

std::string to_chrome_trace(const Trace& trace) {
    std::string out = R"({"displayTimeUnit":"ms","traceEvents":[)";
    const auto add = [&out](const std::string& event) {
        out += (out.back() == '[' ? "\n" : ",\n") + event;
    };

    std::size_t first_thread = 1;
    for (const auto& [id, stays] : stays_in(trace)) {
        std::vector<std::vector<const Stay*>> tracks;
        for (const Stay& stay : stays)
            add(slice_of(stay, first_thread + choose_track(tracks, stay)));
        for (std::size_t track = 0; track < tracks.size(); ++track) {
            add(fmt::format(
                R"({{"ph":"M","pid":1,"tid":{},"name":"thread_name","args":{{"name":"{}{}"}}}})",
                first_thread++, json_text(stays.front().entry->machine),
                track == 0 ? "" : fmt::format(" ({})", track + 1)));
        }
    }
    return out + "\n]}\n";
}

} // namespace costate
