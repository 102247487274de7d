#include <costate/detail/debug/wording.hpp>

#include "base/seconds.hpp"
#include "base/utf8.hpp"

#include <fmt/format.h>

namespace costate::detail::debug {

std::vector<Row> rows_of(std::vector<Activity> tree) {
    const auto is_wait = [&](std::size_t at) { return tree[at].kind == Activity::Kind::wait; };
    const auto has_children = [&](std::size_t at) {
        return at + 1 < tree.size() && tree[at + 1].depth > tree[at].depth;
    };
    std::vector<Row> rows;
    for (std::size_t at = 0; at < tree.size(); ++at) {
        Row& row = rows.emplace_back();
        if (is_wait(at) && tree[at].name == "on" && has_children(at) && is_wait(at + 1) &&
            !has_children(at + 1)) {
            row.title = "on ";
            row.successor = std::move(tree[at].detail);
            --tree[++at].depth;
        }
        row.activity = std::move(tree[at]);
        row.title += row.activity.name;
        if (row.activity.kind == Activity::Kind::value)
            row.title += " =";
    }
    return rows;
}

std::string printable(std::string_view text) {
    return on_one_line(text);
}

std::string file_and_line(std::string_view file, int line) {
    return file.empty() ? ""
                        : fmt::format("{}:{}", file.substr(file.find_last_of("/\\") + 1), line);
}

std::string change_of(const Transition& transition) {
    if (transition.from.empty())
        return fmt::format("{} starts", transition.to);
    return transition.to.empty() ? fmt::format("{} ends", transition.from)
                                 : fmt::format("{} > {}", transition.from, transition.to);
}

std::string reason_for(const Transition& transition) {
    std::string reason{transition.cause};
    if (reason == "after" || reason == "over")
        reason += ' ' + exact_seconds(transition.waited);
    return transition.label.empty() ? reason : fmt::format("{} \"{}\"", reason, transition.label);
}

std::string_view word_for(Phase phase) noexcept {
    switch (phase) {
    case Phase::running:
        return "running";
    case Phase::paused:
        return "paused";
    case Phase::held:
        return "held";
    case Phase::finished:
        return "finished";
    case Phase::stopped:
        return "stopped";
    case Phase::faulted:
        return "faulted";
    case Phase::idle:
        break;
    }
    return "not running";
}

} // namespace costate::detail::debug
