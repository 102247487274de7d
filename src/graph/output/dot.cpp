// Graphviz places edges badly at the border of a cluster. So a parent is a node like any other
// state, inside a cluster that also holds its children, and dashed arrows lead from it to them.
// It also sets labels beside edges, where they are soon mixed up. So each label is a node, which
// its arrow runs through.

#include "graph/output/formats.hpp"
#include "graph/output/picture.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <utility>

namespace costate::graph {
namespace {

constexpr const char* dot_header = R"(digraph states {
    graph [fontname="Helvetica", newrank=true, nodesep=0.2, ranksep=0.28, pad=0.2];
    node [fontname="Helvetica", fontsize=16, shape=box, style="rounded,filled", fillcolor=white, color="#35465c", height=0.4];
    edge [color="#5b6b80", arrowsize=0.8, weight=12];
)";
constexpr const char* character_style =
    R"(fontname="Helvetica-Bold", fontsize=22, labeljust=l, style="rounded,filled", )"
    R"(fillcolor="#f8f9fb", color="#b8c2cf", margin=14)";
constexpr const char* label_style =
    R"(fontsize=12, shape=plaintext, style="", width=0, height=0, margin="0.03,0.02")";
constexpr const char* point_style = R"(shape=point, width=0.14, height=0.14, fillcolor="#35465c")";
constexpr const char* red = R"("#c8372d")";

/// The fill of a parent's cluster, by its depth.
constexpr std::array<const char*, 3> parent_fills{"#e6eef8", "#d5e3f4", "#eef3fa"};

/// Graphviz would put all the characters side by side. A row ends at about this many boxes.
constexpr std::size_t boxes_in_row = 22;

std::string dot_label(const std::vector<std::string>& lines) {
    std::string text;
    for (const std::string& line : lines) {
        text += &line == &lines.front() ? "" : "\\n";
        for (const char c : line) {
            if (c == '"' || c == '\\')
                text += '\\';
            text += c == '&' ? "&amp;" : std::string{c};
        }
    }
    return "label=\"" + text + '"';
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

class DotWriter {
public:
    void write_character(const Box& character) {
        const std::string start = character.id + "_start";
        const Region& region = character.regions.front();
        open(character.id, dot_label(character.lines) + ", " + character_style);
        const bool has_start = std::ranges::count(region.arrows, "", &Arrow::from) > 0;
        if (has_start)
            add_node(start, point_style);
        write_region(region, character.id, start, 0);
        close();
        if (has_start)
            starts_ += " " + start + ";";
        if (!above_.empty())
            add(above_ + " -> " + (has_start ? start : region.boxes.front().id) +
                " [style=invis, weight=1];");
    }

    /// Puts the characters that follow below those so far.
    void break_row(const std::string& id) {
        align_starts();
        add(id + " [shape=point, style=invis, width=0, height=0];");
        const std::string hidden_edge = " -> " + id + " [style=invis, weight=1];";
        for (const std::string& node : std::exchange(lowest_, {}))
            add(node + hidden_edge);
        above_ = id;
    }

    std::string finish() {
        align_starts();
        return out_ + "}\n";
    }

private:
    void align_starts() {
        if (!starts_.empty())
            add("{ rank=same;" + std::exchange(starts_, {}) + " }");
    }

    void write_region(const Region& region, const std::string& id, const std::string& start,
                      std::size_t depth) {
        const std::string end = id + "_end";
        for (const Box& box : region.boxes)
            write_box(box, depth);
        if (std::ranges::count(region.arrows, "", &Arrow::to) > 0)
            add_node(end, std::string{point_style} + ", peripheries=2");

        for (const Arrow& arrow : region.arrows)
            write_arrow({arrow.from.empty() ? start : arrow.from, arrow.to.empty() ? end : arrow.to,
                         arrow.lines, arrow.never_taken},
                        depth > 0 && arrow.from.empty(), returns(arrow, region));
    }

    /// An arrow that returns to an earlier box is laid out from there, so that the earlier box
    /// stays on top.
    void write_arrow(Arrow arrow, bool to_child, bool is_return) {
        std::string style = to_child ? ", style=dashed" : "";
        std::string text_style = label_style;
        if (arrow.never_taken) {
            arrow.lines.emplace_back("(never taken)");
            style += std::string{", color="} + red;
            text_style += std::string{", fontcolor="} + red;
        }
        const std::string& upper = is_return ? arrow.to : arrow.from;
        const std::string& lower = is_return ? arrow.from : arrow.to;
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
            return add_node(
                box.id,
                label + (box.kind == Box::Kind::state ? "" : R"(, style="rounded,dashed")"));

        open(box.id,
             std::string{
                 R"(label="", style="rounded,filled", color="#9db4d3", margin=10, fillcolor=")"} +
                 parent_fills[depth % parent_fills.size()] + '"');
        add_node(box.id, label + R"(, fillcolor="#35465c", fontcolor=white)");
        for (std::size_t i = 0; i < box.regions.size(); ++i) {
            const std::string id = box.id + "_" + std::to_string(i);
            if (box.regions.size() > 1)
                open(id, R"(style="rounded,dashed")");
            write_region(box.regions[i], id, box.id, depth + 1);
            if (box.regions.size() > 1)
                close();
        }
        close();
    }

    void open(const std::string& id, const std::string& attributes) {
        add("subgraph cluster_" + id + " {");
        indent_ += "    ";
        add("graph [" + attributes + "];");
    }

    void close() {
        indent_.resize(indent_.size() - 4);
        add("}");
        if (indent_.size() == 4)
            for (const std::string& edge : std::exchange(edges_, {}))
                add(edge);
    }

    void add_node(const std::string& id, const std::string& attributes) {
        add(id + " [" + attributes + "];");
        lowest_.push_back(id);
    }

    void add_edge(const std::string& upper, const std::string& lower,
                  const std::string& attributes) {
        edges_.push_back(upper + " -> " + lower + " [" + attributes + "];");
        std::erase(lowest_, upper);
    }

    void add(const std::string& line) { out_ += indent_ + line + '\n'; }

    std::string out_ = dot_header;
    std::string indent_ = "    ";
    /// They are written after their character, since a cluster takes in each node named inside it.
    std::vector<std::string> edges_;
    /// The nodes of this row of characters that have none below them, and the hidden node above it.
    std::vector<std::string> lowest_;
    std::string above_;
    std::string starts_;
    int labels_made_ = 0;
};

} // namespace

std::string as_dot(const Graph& graph) {
    const std::vector<Box> characters = picture_of(graph);
    std::multimap<std::size_t, const Box*, std::greater<>> largest_first;
    for (const Box& character : characters)
        largest_first.emplace(size_of(character), &character);

    DotWriter writer;
    std::size_t in_row = 0;
    for (const auto& [size, character] : largest_first) {
        if (in_row > 0 && in_row + size > boxes_in_row) {
            writer.break_row("above_" + character->id);
            in_row = 0;
        }
        in_row += size;
        writer.write_character(*character);
    }
    return writer.finish();
}

} // namespace costate::graph
