#include <costate/inspect.hpp>

#include "inspect/text.hpp"

#include <cstdio>

namespace costate {

using namespace detail;

namespace {

std::string line_of(const Activity& row) {
    std::string line(static_cast<std::size_t>(row.depth + 1) * 2, ' ');
    line += row.kind == Activity::Kind::task ? "task " : "";
    line += row.name;
    if (row.kind != Activity::Kind::wait)
        line += fmt::format(" at {}:{}, for {} s", row.file, row.line, seconds(row.elapsed));
    if (!row.detail.empty())
        line += ' ' + row.detail;
    if (row.left)
        line += fmt::format(", {} s left", seconds(*row.left));
    return row.frozen && row.depth == 0 ? line + " (frozen)" : line;
}

std::string text_of(const MachineView& view) {
    std::string text = view.id == 0 ? "(empty Machine)" : view.name;
    if (view.id != 0 && !view.running)
        text += " (not running)";
    if (view.paused)
        text += " (paused)";
    if (view.speed != 1)
        text += fmt::format(" (speed {:g})", view.speed);
    for (const Activity& row : view.tree)
        text += '\n' + line_of(row);
    return text;
}

} // namespace

std::string to_string(const Machine& machine) {
    return text_of(inspect(machine));
}

std::string to_string(const Scheduler& scheduler) {
    const std::vector<MachineView> views = inspect(scheduler);
    std::string text = fmt::format("{} machine{} at {} s", views.size(),
                                   views.size() == 1 ? "" : "s", seconds(scheduler.now()));
    for (const MachineView& view : views)
        text += '\n' + text_of(view);
    return text;
}

void detail::print_to_stderr(const std::string& text) noexcept {
    std::fprintf(stderr, "%s\n", text.c_str());
}

} // namespace costate
