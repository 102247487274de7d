#include "graph/model/graph.hpp"

#include <llvm/Support/Path.h>

#include <algorithm>
#include <map>
#include <tuple>

namespace costate::graph {
namespace {

/// Adds `suffix(function, number)` to each name that several states share, if that tells any of
/// them apart.
template <class Suffix>
void tell_apart(std::vector<StateNode>& states, Suffix suffix) {
    std::map<std::string, std::vector<StateNode*>> by_name;
    for (StateNode& state : states)
        by_name[state.name].push_back(&state);
    for (const auto& [name, namesakes] : by_name) {
        std::vector<std::string> suffixes;
        for (const StateNode* state : namesakes)
            suffixes.push_back(suffix(*state->function, suffixes.size() + 1));
        if (std::ranges::count(suffixes, suffixes.front()) == std::ssize(suffixes))
            continue;
        for (std::size_t i = 0; i < namesakes.size(); ++i)
            namesakes[i]->name += suffixes[i];
    }
}

} // namespace

std::vector<const Function*> functions_in_order(const Program& program) {
    std::multimap<std::tuple<std::string_view, unsigned, std::string_view>, const Function*> sorted;
    for (const auto& [key, function] : program.functions)
        sorted.insert({{function.place.file, function.place.line, function.name}, &function});
    std::vector<const Function*> functions;
    functions.reserve(sorted.size());
    for (const auto& [order, function] : sorted)
        functions.push_back(function);
    return functions;
}

std::vector<StateNode> states_of(const Program& program) {
    std::set<std::pair<std::string, unsigned>> instantiated;
    for (const auto& [key, function] : program.functions)
        if (!function.pattern)
            instantiated.emplace(function.place.file, function.place.line);

    std::vector<StateNode> states;
    for (const Function* function : functions_in_order(program)) {
        // A template that has no instance is a state that nothing uses.
        const bool has_instances =
            function->pattern &&
            instantiated.contains({function->place.file, function->place.line});
        if (function->result == Function::Result::state && function->makes_frame() &&
            !function->pure && !has_instances)
            states.push_back({function, function->name});
    }

    tell_apart(states, [](const Function& f, std::size_t) { return "(" + f.parameters + ")"; });
    tell_apart(states, [](const Function& f, std::size_t) {
        return "@" + llvm::sys::path::filename(f.place.file).str();
    });
    tell_apart(states,
               [](const Function&, std::size_t number) { return "#" + std::to_string(number); });
    return states;
}

} // namespace costate::graph
