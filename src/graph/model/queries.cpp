// Finds states by the names that the user gives, for `--from` and `--check`.

#include "graph/model/queries.hpp"
#include "graph/failure.hpp"
#include "graph/model/words.hpp"

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FormatVariadic.h>

#include <algorithm>
#include <tuple>

namespace costate::graph {
namespace {

/// `file`, from the working directory if it is inside that.
std::string short_path(const std::string& file) {
    llvm::SmallString<256> here;
    if (llvm::sys::fs::current_path(here))
        return file;
    const std::string folder = here.str().str() + "/";
    return file.starts_with(folder) ? file.substr(folder.size()) : file;
}

/// Whether `wanted` is `name` or some of its last parts. One that begins with `::` must be all of
/// it.
bool is_tail_of(llvm::StringRef wanted, llvm::StringRef name) {
    if (wanted.consume_front("::"))
        return wanted == name;
    return name.consume_back(wanted) && (name.empty() || name.ends_with("::"));
}

/// Whether `is_in(name)` is true in `state`.
bool answers_to(const Function& state, const std::string& name) {
    return std::ranges::any_of(state.run_time_names,
                               [&](const std::string& own) { return is_tail_of(name, own); });
}

/// Words that name the state whose name is nearest to `name`, or none if no name is near.
std::string suggestion(const Graph& graph, const std::string& name) {
    const std::string plain = unqualified(name);
    const Function* nearest = nullptr;
    std::size_t least = (plain.size() / 3) + 1;
    for (const StateNode& state : graph.states) {
        const unsigned distance = llvm::StringRef{plain}.edit_distance(state.function->plain_name);
        if (distance < least) {
            least = distance;
            nearest = state.function;
        }
    }
    return nearest ? "; the nearest is '" + *nearest->run_time_names.begin() + "'" : "";
}

StateId state_named(const Graph& graph, const std::string& name) {
    std::vector<std::string> names;
    StateId match = no_state;
    for (StateId id = 0; id < graph.states.size(); ++id) {
        const StateNode& state = graph.states[id];
        if (state.name == name || "::" + state.name == name)
            return id;
        if (is_tail_of(name, state.name) || is_tail_of(name, state.function->name) ||
            answers_to(*state.function, name)) {
            names.push_back(state.name);
            match = id;
        }
    }
    if (names.empty())
        throw Failure("--from: no state is named '" + name + "'" + suggestion(graph, name) +
                      ". --format text lists the states");
    if (names.size() > 1)
        throw Failure("--from: several states are named '" + name +
                      "'. Give one of these: " + join(names, ", "));
    return match;
}

} // namespace

void keep_from(Graph& graph, const std::string& name) {
    graph.root = state_named(graph, name);
    std::set<StateId> kept{graph.root};
    spread(graph, kept);
    for (StateId id = 0; id < graph.states.size(); ++id)
        graph.states[id].shown = kept.contains(id);
    std::erase_if(graph.edges, [&](const Edge& edge) {
        return !kept.contains(edge.from) && !(edge.is_entry() && edge.to == graph.root);
    });
}

std::string problems_in(const Graph& graph, const Program& program) {
    std::set<std::tuple<std::string, unsigned, std::string>> found;
    for (const StateNode& state : graph.states) {
        const Place& place = state.function->place;
        if (!state.reached && state.function->defined)
            found.emplace(place.file, place.line,
                          "nothing reaches the state '" + state.name +
                              "'. Add a way into it, or remove it");
    }
    for (const NameQuery& query : program.queries) {
        const auto has_name = [&](const StateNode& state) {
            return answers_to(*state.function, query.name);
        };
        if (std::ranges::none_of(graph.states, has_name))
            found.emplace(query.place.file, query.place.line,
                          query.text + " is never true, as no state has that name" +
                              suggestion(graph, query.name));
    }

    std::string lines;
    for (const auto& [file, line, text] : found)
        lines += llvm::formatv("{0}:{1}: error: {2}\n", short_path(file), line, text);
    return lines;
}

} // namespace costate::graph
