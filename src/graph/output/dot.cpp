// Graphviz places edges badly at the border of a cluster. So a parent is a node like any other
// state, inside a cluster that also holds its children, and dashed arrows lead from it to them.
// It also sets labels beside edges, where they are soon mixed up. So each label is a node, which
// its arrow runs through.

#include "diagram/dot.hpp"

#include "graph/output/formats.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <utility>

namespace costate::graph {
namespace {

using diagram::Arrow, diagram::Box, diagram::Region;

constexpr const char* character_style =
    R"(fontname="Helvetica-Bold", fontsize=22, labeljust=l, style="rounded,filled", )"
    R"(fillcolor="#f8f9fb", color="#b8c2cf", margin=14)";
constexpr const char* label_style =
    R"(fontsize=12, shape=plaintext, style="", width=0, height=0, margin="0.03,0.02")";
constexpr const char* point_style = R"(shape=point, width=0.14, height=0.14, fillcolor="#35465c")";
constexpr const char* hidden_style = "style=invis, weight=1";
constexpr const char* red = R"("#c8372d")";

/// The fill of a parent's cluster, by its depth.
constexpr std::array<const char*, 3> parent_fills{"#e6eef8", "#d5e3f4", "#eef3fa"};

/// Graphviz would put all the characters side by side. A row ends at about this many boxes.
constexpr std::size_t boxes_in_row = 22;

std::string dot_label(const diagram::Lines& lines) {
    return "label=\"" + diagram::dot_text(lines) + '"';
}

std::size_t size_of(const Box& box) {
    std::size_t size = 1;
    for (const Region& region : box.regions)
        for (const Box& inner : region.boxes)
            size += size_of(inner);
    return size;
}

/// Whether `arrow` closes a loop, by leading back to an earlier box.
bool returns(const Arrow& arrow, const Region& region) {
    const auto position = [&](const std::string& id) {
        return std::ranges::find(region.boxes, id, &Box::id);
    };
    if (arrow.from.empty() || position(arrow.to) >= position(arrow.from))
        return false;
    std::set<std::string> reached{arrow.to};
    for (std::size_t before = 0; reached.size() > before;) {
        before = reached.size();
        for (const Arrow& each : region.arrows)
            if (!each.to.empty() && reached.contains(each.from))
                reached.insert(each.to);
    }
    return reached.contains(arrow.from);
}

class DotLayout {
public:
    DotLayout() {
        dot_.statement("graph",
                       R"(fontname="Helvetica", newrank=true, nodesep=0.2, ranksep=0.28, pad=0.2)");
        dot_.statement("node",
                       R"(fontname="Helvetica", fontsize=16, shape=box, )"
                       R"(style="rounded,filled", fillcolor=white, color="#35465c", height=0.4)");
        dot_.statement("edge", R"(color="#5b6b80", arrowsize=0.8, weight=12)");
    }

    void write_character(const Box& character) {
        const std::string start = character.id + "_start";
        const Region& region = character.regions.front();
        open(character.id, dot_label(character.lines) + ", " + character_style);
        if (region.has_start()) {
            add_node(start, point_style);
            starts_ += " " + start + ";";
        }
        write_region(region, start, 0);
        dot_.close_cluster();
        for (const auto& [upper, lower, attributes] : std::exchange(edges_, {}))
            dot_.edge(upper, lower, attributes);
        if (!above_.empty())
            dot_.edge(above_, region.has_start() ? start : region.boxes.front().id, hidden_style);
    }

    /// Puts the characters that follow below those so far.
    void break_row(const std::string& id) {
        align_starts();
        dot_.statement(id, "shape=point, style=invis, width=0, height=0");
        for (const std::string& node : std::exchange(lowest_, {}))
            dot_.edge(node, id, hidden_style);
        above_ = id;
    }

    std::string finish() {
        align_starts();
        return dot_.finish();
    }

private:
    void align_starts() {
        if (!starts_.empty())
            dot_.line("{ rank=same;" + std::exchange(starts_, {}) + " }");
    }

    void write_region(const Region& region, const std::string& start, std::size_t depth) {
        const std::string end = region.id + "_end";
        for (const Box& box : region.boxes)
            write_box(box, depth);
        if (region.has_end())
            add_node(end, std::string{point_style} + ", peripheries=2");

        for (const Arrow& arrow : region.arrows)
            write_arrow(arrow, arrow.from.empty() ? start : arrow.from,
                        arrow.to.empty() ? end : arrow.to, depth > 0 && arrow.from.empty(),
                        returns(arrow, region));
    }

    /// An arrow that returns to an earlier box is laid out from there, so that the earlier box
    /// stays on top.
    void write_arrow(const Arrow& arrow, const std::string& from, const std::string& to,
                     bool to_child, bool is_return) {
        std::string style = to_child ? ", style=dashed" : "";
        std::string text_style = label_style;
        if (arrow.never_taken) {
            style += std::string{", color="} + red;
            text_style += std::string{", fontcolor="} + red;
        }
        const std::string& upper = is_return ? to : from;
        const std::string& lower = is_return ? from : to;
        if (arrow.lines.empty())
            return add_edge(upper, lower,
                            std::string{"minlen=2, dir="} + (is_return ? "back" : "forward") +
                                style);

        const std::string label = "label" + std::to_string(labels_made_++);
        add_node(label, dot_label(arrow.lines) + ", " + text_style);
        add_edge(upper, label, (is_return ? "dir=back" : "dir=none") + style);
        if (upper == lower)
            add_edge(upper, label, "dir=back" + style);
        else
            add_edge(label, lower, (is_return ? "dir=none" : "dir=forward") + style);
    }

    void write_box(const Box& box, std::size_t depth) {
        const std::string label = dot_label(box.lines);
        if (box.regions.empty())
            return add_node(box.id, label + (box.is_doubtful ? R"(, style="rounded,dashed")" : ""));

        open(box.id,
             std::string{
                 R"(label="", style="rounded,filled", color="#9db4d3", margin=10, fillcolor=")"} +
                 parent_fills[depth % parent_fills.size()] + '"');
        add_node(box.id, label + R"(, fillcolor="#35465c", fontcolor=white)");
        for (const Region& region : box.regions) {
            if (box.regions.size() > 1)
                open(region.id, R"(style="rounded,dashed")");
            write_region(region, box.id, depth + 1);
            if (box.regions.size() > 1)
                dot_.close_cluster();
        }
        dot_.close_cluster();
    }

    void open(const std::string& id, const std::string& attributes) {
        dot_.open_cluster(id);
        dot_.statement("graph", attributes);
    }

    void add_node(const std::string& id, const std::string& attributes) {
        dot_.statement(id, attributes);
        lowest_.push_back(id);
    }

    void add_edge(const std::string& upper, const std::string& lower,
                  const std::string& attributes) {
        edges_.push_back({upper, lower, attributes});
        std::erase(lowest_, upper);
    }

    diagram::DotWriter dot_;
    /// They are written after their character, since a cluster takes in each node named inside it.
    std::vector<std::array<std::string, 3>> edges_;
    /// The nodes of this row of characters that have none below them, and the hidden node above it.
    std::vector<std::string> lowest_;
    std::string above_;
    std::string starts_;
    int labels_made_ = 0;
};

} // namespace

std::string as_dot(const diagram::Picture& characters) {
    std::multimap<std::size_t, const Box*, std::greater<>> largest_first;
    for (const Box& character : characters)
        largest_first.emplace(size_of(character), &character);

    DotLayout layout;
    std::size_t in_row = 0;
    for (const auto& [size, character] : largest_first) {
        if (in_row > 0 && in_row + size > boxes_in_row) {
            layout.break_row("above_" + character->id);
            in_row = 0;
        }
        in_row += size;
        layout.write_character(*character);
    }
    return layout.finish();
}

} // namespace costate::graph
