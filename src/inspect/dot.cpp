#include "inspect/diagram.hpp"
#include "inspect/text.hpp"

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
        line("    graph [newrank=true, fontname=\"Helvetica\", fontsize=13, labeljust=l];");
        line("    node [shape=box, style=\"rounded,filled\", fillcolor=\"#e8f0fe\", "
             "color=\"#4a6fa5\", fontname=\"Helvetica\", fontsize=12];");
        line("    edge [color=\"#666666\", fontname=\"Helvetica\", fontsize=9, arrowsize=0.7];");
        for (const std::size_t machine : diagram_.machines)
            write_frame(machine, diagram_.boxes[machine].name, "    ", [] {});
        line("}}");
        return std::move(out_);
    }

private:
    template <class... Args>
    void line(fmt::format_string<Args...> format, Args&&... args) {
        fmt::format_to(std::back_inserter(out_), format, std::forward<Args>(args)...);
        out_ += '\n';
    }

    /// A parent is a frame around its children and a dark node, at which its own edges end.
    void write_state(std::size_t index, const std::string& indent) {
        const Diagram::Box& box = diagram_.boxes[index];
        if (box.regions.empty())
            return line("{}s{} [label=\"{}\"];", indent, index, dot_text(box.name));
        write_frame(index, "", indent, [&] {
            line("{}    s{} [label=\"{}\", fillcolor=\"#4a6fa5\", fontcolor=white];", indent, index,
                 dot_text(box.name));
            // This keeps the parent above its children.
            for (const auto& [number, region] : box.regions) {
                if (has_terminal(region, &Diagram::Edge::from))
                    line("{}    s{} -> {}_start [style=invis];", indent, index,
                         id_of(index, number));
            }
        });
    }

    static std::string id_of(std::size_t box, int region) {
        return fmt::format("s{}_{}", box, static_cast<unsigned>(region));
    }

    static bool has_terminal(const Diagram::Region& region, std::size_t Diagram::Edge::* end) {
        return std::ranges::count(region.edges, Diagram::terminal, end) > 0;
    }

    template <class WriteHead>
    void write_frame(std::size_t index, std::string_view title, const std::string& indent,
                     WriteHead write_head) {
        const Diagram::Box& box = diagram_.boxes[index];
        const std::string inner = indent + "    ";
        line("{}subgraph cluster_s{} {{", indent, index);
        line("{}label=\"{}\"; style=rounded; color=\"#4a6fa5\";", inner, dot_text(title));
        for (const auto& [number, region] : box.regions) {
            const std::string id = id_of(index, number);
            if (box.regions.size() == 1) {
                write_region(region, id, inner);
                continue;
            }
            line("{}subgraph cluster_{} {{", inner, id);
            line("{}    label=\"\"; style=dashed; color=\"#999999\";", inner);
            write_region(region, id, inner + "    ");
            line("{}}}", inner);
        }
        write_head();
        line("{}}}", indent);
    }

    void write_region(const Diagram::Region& region, const std::string& id,
                      const std::string& indent) {
        if (has_terminal(region, &Diagram::Edge::from))
            line("{}{}_start [shape=point, width=0.12, fillcolor=black];", indent, id);
        if (has_terminal(region, &Diagram::Edge::to))
            line("{}{}_end [shape=point, width=0.1, peripheries=2, fillcolor=black];", indent, id);
        for (const std::size_t child : region.boxes)
            write_state(child, indent);

        const auto node = [&](std::size_t box, const char* terminal) {
            return box == Diagram::terminal ? id + terminal : fmt::format("s{}", box);
        };
        for (const Diagram::Edge& edge : region.edges) {
            line("{}{} -> {} [label=\" {} \"{}];", indent, node(edge.from, "_start"),
                 node(edge.to, "_end"), edge.text(dot_text),
                 edge.kind == Diagram::Edge::Kind::replaces ? "" : ", style=dashed");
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
