#pragma once

#include "diagram/picture.hpp"

#include <string>
#include <string_view>
#include <utility>

namespace costate::diagram {

/// `lines` as they stand between the quotes of a label.
inline std::string dot_text(const Lines& lines) {
    std::string text;
    for (const std::string& line : lines) {
        text += &line == &lines.front() ? "" : "\\n";
        for (const char c : line) {
            if (c == '"' || c == '\\')
                text += '\\';
            text += c == '&' ? "&amp;" : std::string{c};
        }
    }
    return text;
}

/// Writes the statements of one digraph. The caller lays the picture out.
class DotWriter {
public:
    void line(std::string_view text) { out_.append(indent_).append(text) += '\n'; }

    /// `subject` is a node's id, or `graph`, `node` or `edge` to set the defaults.
    void statement(const std::string& subject, const std::string& attributes) {
        line(subject + " [" + attributes + "];");
    }

    void edge(const std::string& from, const std::string& to, const std::string& attributes) {
        statement(from + " -> " + to, attributes);
    }

    void open_cluster(const std::string& id) {
        line("subgraph cluster_" + id + " {");
        indent_ += "    ";
    }

    void close_cluster() {
        indent_.resize(indent_.size() - 4);
        line("}");
    }

    std::string finish() { return std::move(out_) + "}\n"; }

private:
    std::string out_ = "digraph states {\n";
    std::string indent_ = "    ";
};

} // namespace costate::diagram
