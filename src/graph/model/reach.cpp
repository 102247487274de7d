#include "graph/model/reach.hpp"

#include "graph/failure.hpp"
#include "graph/model/check.hpp"
#include "graph/model/words.hpp"

namespace costate::graph {
namespace {

/// Adds all that `states` lead to. With `no_state` among them, that includes every entry.
void spread(const Graph& graph, std::set<StateId>& states) {
    for (bool grew = true; grew;) {
        grew = false;
        for (const Edge& edge : graph.edges)
            if (edge.to != no_state && states.contains(edge.from) && states.insert(edge.to).second)
                grew = true;
    }
}

/// Gathers the functions that values name, looking through all but states.
class Mentions {
public:
    void add(const Value* value) {
        if (!value || !values_.insert(value).second)
            return;
        for (const Value* part : value->parts)
            add(part);
        if (value->variable)
            for (const Value* each : value->variable->values)
                add(each);
        if (value->kind == Value::Kind::parameter) {
            for (const Value* call : value->function->calls)
                if (value->index + 1 < call->parts.size())
                    add(call->parts[value->index + 1]);
        } else if (value->function) {
            add(*value->function);
        }
    }

    [[nodiscard]] bool has(const Function* function) const { return functions_.contains(function); }

private:
    void add(const Function& function) {
        if (!functions_.insert(&function).second)
            return;
        for (const Function* overrider : function.overriders)
            add(*overrider);
        if (function.result != Function::Result::state || !function.coroutine)
            for (const Step& step : function.steps)
                add(step.value);
    }

    std::set<const Value*> values_;
    std::set<const Function*> functions_;
};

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

void mark_reached(Graph& graph, const Program& program) {
    std::set<StateId> reached{no_state};
    spread(graph, reached);

    Mentions handed_on;
    const auto add_from = [&](const Function& function) {
        for (const Value* value : function.handed_on)
            handed_on.add(value);
    };
    for (std::size_t before = 0; reached.contains(unknown_state) && reached.size() > before;) {
        before = reached.size();
        for (const auto& [key, function] : program.functions)
            if (function.result != Function::Result::state || !function.coroutine)
                add_from(function);
        for (StateId id = 0; id < graph.states.size(); ++id)
            if (reached.contains(id))
                add_from(*graph.states[id].function);
        for (StateId id = 0; id < graph.states.size(); ++id)
            if (handed_on.has(graph.states[id].function))
                reached.insert(id);
        spread(graph, reached);
    }
    for (StateId id = 0; id < graph.states.size(); ++id)
        graph.states[id].reached = reached.contains(id);
}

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

} // namespace costate::graph
