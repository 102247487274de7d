#include "graph/model/graph.hpp"

namespace costate::graph {
namespace {

/// Gathers the functions that values name, looking through all but states.
class Mentions {
public:
    void add(const std::vector<const Value*>& values) {
        for (const Value* value : values)
            add(value);
    }

    void add(const Value* value) {
        if (!value || !values_.insert(value).second)
            return;
        add(value->parts);
        if (value->variable)
            add(value->variable->values);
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

} // namespace

void spread(const Graph& graph, std::set<StateId>& states) {
    for (bool grew = true; grew;) {
        grew = false;
        for (const Edge& edge : graph.edges)
            if (edge.to != no_state && states.contains(edge.from) && states.insert(edge.to).second)
                grew = true;
    }
}

void mark_reached(Graph& graph, const Program& program) {
    std::set<StateId> reached{no_state};
    spread(graph, reached);

    Mentions handed_on;
    for (const auto& [key, function] : program.functions)
        if (function.result != Function::Result::state || !function.coroutine)
            handed_on.add(function.handed_on);
    for (std::size_t before = 0; reached.contains(unknown_state) && reached.size() > before;) {
        before = reached.size();
        for (StateId id = 0; id < graph.states.size(); ++id)
            if (reached.contains(id))
                handed_on.add(graph.states[id].function->handed_on);
        for (StateId id = 0; id < graph.states.size(); ++id)
            if (handed_on.has(graph.states[id].function))
                reached.insert(id);
        spread(graph, reached);
    }
    for (StateId id = 0; id < graph.states.size(); ++id)
        graph.states[id].reached = reached.contains(id);
}

} // namespace costate::graph
