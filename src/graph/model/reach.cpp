#include "graph/model/graph.hpp"

namespace costate::graph {
namespace {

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

} // namespace costate::graph
