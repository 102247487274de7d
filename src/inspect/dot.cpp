#include "diagram.hpp"
#include "text.hpp"

#include <algorithm>
#include <iterator>

namespace costate {
namespace {

using detail::Diagram;

std::string dot_text(std::string_view text) {
    return detail::escaped(text, [](char c) -> std::string {
        if (c == '"' || c == '\\')
            return {'\\', c};
        if (c == '&')
            return "&amp;";
        if (c == '\n')
            return "\\n";
        return c < ' ' || c == '\x7f' ? " " : "";
    });
}

class DotWriter {
public:
    explicit DotWriter(const Diagram& diagram) noexcept : diagram_(diagram) {}

    std::string write() && {
        line("digraph states {{");
        line("    graph [compound=true, fontname=\"Helvetica\", fontsize=13, labeljust=l];");
        line("    node [shape=box, style=\"rounded,filled\", fillcolor=\"#e8f0fe\", "
             "color=\"#4a6fa5\", fontname=\"Helvetica\", fontsize=12];");
        line("    edge [color=\"#666666\", fontname=\"Helvetica\", fontsize=9, arrowsize=0.7];");
        for (const std::size_t machine : diagram_.machines)
            write_box(machine, "    ");
        line("}}");
        return std::move(out_);
    }

private:
    template <class... Args>
    void line(fmt::format_string<Args...> format, Args&&... args) {
        fmt::format_to(std::back_inserter(out_), format, std::forward<Args>(args)...);
        out_ += '\n';
    }

    [[nodiscard]] bool is_cluster(std::size_t box) const noexcept {
        return box != Diagram::terminal && !diagram_.boxes[box].regions.empty();
    }

    /// An edge cannot end at a cluster, only at a node in it, and be cut off at its border.
    [[nodiscard]] std::string node_in(std::size_t box) const {
        while (is_cluster(box))
            box = diagram_.boxes[box].regions.begin()->second.boxes.front();
        return fmt::format("s{}", box);
    }

    void write_box(std::size_t index, const std::string& indent) {
        const Diagram::Box& box = diagram_.boxes[index];
        if (!is_cluster(index))
            return line("{}s{} [label=\"{}\"];", indent, index, dot_text(box.name));

        const std::string inner = indent + "    ";
        line("{}subgraph cluster_s{} {{", indent, index);
        line("{}label=\"{}\"; style=rounded; color=\"#4a6fa5\";", inner, dot_text(box.name));
        for (const auto& [number, region] : box.regions) {
            const std::string id = fmt::format("s{}_{}", index, static_cast<unsigned>(number));
            if (box.regions.size() == 1) {
                write_region(region, id, inner);
                continue;
            }
            line("{}subgraph cluster_{} {{", inner, id);
            line("{}    label=\"\"; style=dashed; color=\"#999999\";", inner);
            write_region(region, id, inner + "    ");
            line("{}}}", inner);
        }
        line("{}}}", indent);
    }

    void write_region(const Diagram::Region& region, const std::string& id,
                      const std::string& indent) {
        if (std::ranges::count(region.edges, Diagram::terminal, &Diagram::Edge::from) > 0)
            line("{}{}_start [shape=point, width=0.12, fillcolor=black];", indent, id);
        if (std::ranges::count(region.edges, Diagram::terminal, &Diagram::Edge::to) > 0)
            line("{}{}_end [shape=point, width=0.1, peripheries=2, fillcolor=black];", indent, id);
        for (const std::size_t child : region.boxes)
            write_box(child, indent);

        for (const Diagram::Edge& edge : region.edges) {
            std::string clip;
            if (is_cluster(edge.from) && edge.from != edge.to)
                clip += fmt::format(", ltail=cluster_s{}", edge.from);
            if (is_cluster(edge.to) && edge.from != edge.to)
                clip += fmt::format(", lhead=cluster_s{}", edge.to);
            line("{}{} -> {} [label=\" {} \"{}];", indent,
                 edge.from == Diagram::terminal ? id + "_start" : node_in(edge.from),
                 edge.to == Diagram::terminal ? id + "_end" : node_in(edge.to), edge.label(), clip);
        }
    }

    const Diagram& diagram_;
    std::string out_;
};

} // namespace

std::string to_dot(const Trace& trace) {
    const Diagram diagram{trace};
    return DotWriter{diagram}.write();
}

} // namespace costate
