// costate-graph: a game's states and transitions, from its sources. See docs/graph.md.

#include "graph/failure.hpp"
#include "graph/model/check.hpp"
#include "graph/model/reach.hpp"
#include "graph/model/taken.hpp"
#include "graph/model/words.hpp"
#include "graph/options.hpp"
#include "graph/output/formats.hpp"

#include <llvm/Support/raw_ostream.h>

namespace costate::graph {
namespace {

void warn(const std::string& text) {
    llvm::errs() << "costate-graph: warning: " << text << '\n';
}

void write(const Graph& graph, Format format, const std::string& path) {
    const std::string text = format == Format::text  ? as_text(graph)
                             : format == Format::dot ? as_dot(graph)
                                                     : as_mermaid(graph);
    std::error_code error;
    llvm::raw_fd_ostream file{path, error};
    if (!error) {
        file << text;
        file.flush();
        error = file.error();
        file.clear_error();
    }
    if (error)
        throw Failure("cannot write '" + path + "': " + error.message());
}

int run(const Options& options) {
    std::set<Seen> seen;
    for (const std::string& path : options.traces)
        read_trace(path, seen);

    Program program;
    program.abridged = options.format != Format::text;
    read(options.sources, program);
    Graph graph = graph_of(program);
    if (graph.states.empty())
        warn("these files have no states");
    if (!graph.undefined.empty())
        warn("edges may be missing, as these files only declare " +
             join({graph.undefined.begin(), graph.undefined.end()}, ", "));
    if (!options.traces.empty())
        for (const std::string& warning : mark_taken(graph, seen))
            warn(warning);

    if (options.from)
        keep_from(graph, *options.from);
    if (options.format)
        write(graph, *options.format, options.output);
    if (!options.traces.empty())
        llvm::errs() << coverage(graph) << '\n';
    if (!options.check)
        return 0;
    const std::vector<std::string> problems = problems_in(graph, program);
    for (const std::string& problem : problems)
        llvm::errs() << problem << '\n';
    return problems.empty() ? 0 : 1;
}

} // namespace
} // namespace costate::graph

int main(int argc, char** argv) {
    try {
        return costate::graph::run(costate::graph::parse_options(argc, argv));
    } catch (const costate::graph::Failure& failure) {
        llvm::errs() << "costate-graph: " << failure.what() << '\n';
        return 2;
    }
}
