#include <costate/inspect.hpp>

#include "base/utf8.hpp"
#include "inspect/text.hpp"

#include <cstdio>

namespace costate {

using namespace detail;

namespace {

enum class FrameStyle { plain, with_addresses };

std::string line_of(const Activity& row, bool has_frozen_parent, FrameStyle style) {
    std::string line(static_cast<std::size_t>(row.depth + 1) * 2, ' ');
    if (row.kind == Activity::Kind::value)
        return fmt::format("{}{} = {}", line, on_one_line(row.name), on_one_line(row.detail));
    line += row.kind == Activity::Kind::task ? "task " : "";
    line += row.name;
    if (row.kind != Activity::Kind::wait)
        line += fmt::format(" at {}:{}, for {} s", row.file, row.line, seconds(row.elapsed));
    if (row.frame && style == FrameStyle::with_addresses)
        line += fmt::format(", frame {}", row.frame);
    if (!row.detail.empty())
        line += ' ' + row.detail;
    if (!row.label.empty())
        line += ' ' + quoted_label(row.label);
    if (row.kind == Activity::Kind::wait && !row.file.empty())
        line += fmt::format(" at {}:{}", row.file, row.line);
    if (row.source_destroyed)
        line += " (source destroyed)";
    if (row.left)
        line += fmt::format(", {} s left", seconds(*row.left));
    return row.frozen && !has_frozen_parent ? line + " (frozen)" : line;
}

std::string text_of(const MachineView& view, FrameStyle style) {
    std::string text = view.id == 0 ? "(empty Machine)" : view.name;
    if (view.id != 0 && !view.running)
        text += " (not running)";
    if (!view.group.empty())
        text += fmt::format(" (group {})", quoted_label(view.group));
    if (view.paused)
        text += view.held ? " (held)" : " (paused)";
    if (view.kept > 0)
        text += fmt::format(" ({} event{} kept)", view.kept, view.kept == 1 ? "" : "s");
    if (view.speed != 1)
        text += fmt::format(" (speed {:g})", view.speed);
    // Whether the latest row of each depth is frozen.
    std::vector<bool> frozen;
    for (const Activity& row : view.tree) {
        frozen.resize(static_cast<std::size_t>(row.depth));
        text += '\n' + line_of(row, !frozen.empty() && frozen.back(), style);
        frozen.push_back(row.frozen);
    }
    return text;
}

std::string text_of(const Scheduler& scheduler, FrameStyle style) {
    const std::vector<MachineView> views = inspect(scheduler);
    std::string text = fmt::format("{} machine{} at {} s", views.size(),
                                   views.size() == 1 ? "" : "s", seconds(scheduler.now()));
    for (const MachineView& view : views)
        text += '\n' + text_of(view, style);
    return text;
}

} // namespace

std::string to_string(const Machine& machine) {
    return text_of(inspect(machine), FrameStyle::plain);
}

std::string to_string(const Scheduler& scheduler) {
    return text_of(scheduler, FrameStyle::plain);
}

void detail::print_tree(const Machine& machine) {
    std::fprintf(stderr, "%s\n", text_of(inspect(machine), FrameStyle::with_addresses).c_str());
}

void detail::print_trees(const Scheduler& scheduler) {
    std::fprintf(stderr, "%s\n", text_of(scheduler, FrameStyle::with_addresses).c_str());
}

} // namespace costate
