// A trace's layout for Graphviz. Each arrow is one edge, with its label beside it.

#include "diagram/dot.hpp"
#include "base/utf8.hpp"

#include "inspect/diagram.hpp"
#include "inspect/text.hpp"

#include <fmt/format.h>

namespace costate {
namespace {

using diagram::DotWriter;

/// The text of a label, without control characters.
std::string printable(const diagram::Lines& lines) {
    return detail::escaped(diagram::dot_text(lines), [](char c) -> std::string {
        return c == '\n' ? "\\n" : c < ' ' || c == '\x7f' ? " " : "";
    });
}

void write_state(DotWriter& dot, const diagram::Box& box);

void write_region(DotWriter& dot, const diagram::Region& region) {
    const std::string start = region.id + "_start";
    const std::string end = region.id + "_end";
    if (region.has_start())
        dot.statement(start, "shape=point, width=0.12, fillcolor=black");
    if (region.has_end())
        dot.statement(end, "shape=point, width=0.1, peripheries=2, fillcolor=black");
    for (const diagram::Box& box : region.boxes)
        write_state(dot, box);
    for (const diagram::Arrow& arrow : region.arrows)
        dot.edge(arrow.from.empty() ? start : arrow.from, arrow.to.empty() ? end : arrow.to,
                 fmt::format(R"(label=" {}{}{} "{})", arrow.prefix, printable(arrow.lines),
                             arrow.suffix, arrow.is_interruption ? ", style=dashed" : ""));
}

/// Writes a cluster with the regions of `box`, and leaves it open.
void open_frame(DotWriter& dot, const diagram::Box& box, const std::string& title) {
    dot.open_cluster(box.id);
    dot.line(fmt::format(R"(label="{}"; style=rounded; color="#4a6fa5";)", title));
    if (box.regions.size() == 1)
        return write_region(dot, box.regions.front());
    for (const diagram::Region& region : box.regions) {
        dot.open_cluster(region.id);
        dot.line(R"(label=""; style=dashed; color="#999999";)");
        write_region(dot, region);
        dot.close_cluster();
    }
}

/// A parent is a frame around its children and a dark node, at which its own edges end.
void write_state(DotWriter& dot, const diagram::Box& box) {
    const std::string label = fmt::format(R"(label="{}")", printable(box.lines));
    if (box.regions.empty())
        return dot.statement(box.id, label);
    open_frame(dot, box, "");
    dot.statement(box.id, label + R"(, fillcolor="#4a6fa5", fontcolor=white)");
    // This keeps the parent above its children.
    for (const diagram::Region& region : box.regions)
        if (region.has_start())
            dot.edge(box.id, region.id + "_start", "style=invis");
    dot.close_cluster();
}

} // namespace

std::string to_dot(const Trace& trace) {
    DotWriter dot;
    dot.statement("graph", R"(newrank=true, fontname="Helvetica", fontsize=13, labeljust=l)");
    dot.statement("node",
                  R"(shape=box, style="rounded,filled", fillcolor="#e8f0fe", color="#4a6fa5", )"
                  R"(fontname="Helvetica", fontsize=12)");
    dot.statement("edge", R"(color="#666666", fontname="Helvetica", fontsize=9, arrowsize=0.7)");
    for (const diagram::Box& machine : detail::picture_of(trace)) {
        open_frame(dot, machine, printable(machine.lines));
        dot.close_cluster();
    }
    return dot.finish();
}

} // namespace costate
