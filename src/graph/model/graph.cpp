// Finds the states and the edges of each, looking into the tasks that it awaits.

#include "graph/model/graph.hpp"

#include "graph/model/labels.hpp"
#include "graph/model/nesting.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Path.h>

#include <algorithm>
#include <map>
#include <tuple>

namespace costate::graph {
namespace {

/// Tasks that race each other can double the regions at each level. Any more share the last.
constexpr int most_regions = 16;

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

/// The program's functions in the order of the sources.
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

/// The states among them, each with a name of its own.
std::vector<StateNode> states_of(const std::vector<const Function*>& functions) {
    std::set<std::pair<std::string, unsigned>> instantiated;
    for (const Function* function : functions)
        if (!function->pattern)
            instantiated.emplace(function->place.file, function->place.line);

    std::vector<StateNode> states;
    for (const Function* function : functions) {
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

/// Makes one edge of those that read the same.
void merge_alike(std::vector<Edge>& edges) {
    std::map<std::tuple<Edge::Kind, StateId, StateId, int, std::string>, std::size_t> indices;
    std::vector<Edge> merged;
    for (const Edge& edge : edges) {
        const std::string words = edge.trigger.text + '\n' + edge.target + '\n' + edge.verb + '\n' +
                                  (edge.caller ? edge.caller->name : "");
        const auto [entry, is_new] =
            indices.try_emplace({edge.kind, edge.from, edge.to, edge.region, words}, merged.size());
        Edge& first = is_new ? merged.emplace_back(edge) : merged[entry->second];
        for (const Place& place : edge.places)
            if (!llvm::is_contained(first.places, place))
                first.places.push_back(place);
    }
    edges = std::move(merged);
}

class EdgeFinder {
public:
    EdgeFinder(Graph& graph, const std::set<const Function*>& finishing)
        : graph_(graph), labels_(resolver_, finishing) {
        for (StateId id = 0; id < graph.states.size(); ++id)
            ids_[graph.states[id].function] = id;
    }

    void find(const std::vector<const Function*>& functions) {
        for (state_ = 0; state_ < graph_.states.size(); ++state_) {
            task_children_.clear();
            visit_body(*graph_.states[state_].function, nullptr);
        }
        state_ = no_state;
        for (const Function* function : functions)
            if (!visited_.contains(function))
                for (const Step& step : function->steps)
                    if (step.kind == Step::Kind::entry)
                        add_start(*function, step, nullptr);
    }

private:
    /// The indices of some child edges, which may yet be put in regions.
    using Children = std::vector<std::size_t>;

    Children visit_body(const Function& function, const Context* context) {
        visited_.insert(&function);
        Children children;
        for (const Step& step : function.steps) {
            if (step.kind == Step::Kind::await)
                llvm::append_range(children, visit_wait(step.value, context, step, context));
            else if (step.kind == Step::Kind::yield || step.kind == Step::Kind::entry)
                add_start(function, step, context);
            else if (step.kind == Step::Kind::finish && function.result == Function::Result::state)
                add_finish(step);
        }
        return children;
    }

    /// A state looks into a task once for each context. After that it only needs the task's
    /// children again, since they may be in another region.
    Children visit_task(const Function& task, const Context* context) {
        if (!task.defined)
            graph_.undefined.insert(task.name);
        const auto [entry, is_new] = task_children_.try_emplace({&task, context});
        Children children;
        if (is_new) {
            children = visit_body(task, context);
            for (const std::size_t index : children)
                entry->second.push_back(graph_.edges[index]);
            merge_alike(entry->second);
            return children;
        }
        for (const Edge& edge : entry->second) {
            children.push_back(graph_.edges.size());
            graph_.edges.push_back(edge);
        }
        return children;
    }

    /// `wait` is a part of what `step` awaits, and `step` is in `outer`.
    Children visit_wait(const Value* wait, const Context* context, const Step& step,
                        const Context* outer) {
        Children children;
        if (!open_.emplace(wait, context).second)
            return children;
        for (const Found& found : resolver_.resolve(wait, context))
            llvm::append_range(children, visit_found(found, *wait, step, outer));
        open_.erase({wait, context});
        return children;
    }

    Children visit_found(const Found& found, const Value& wait, const Step& step,
                         const Context* outer) {
        const Value& value = *found.value;
        if (found.made && found.made->result == Function::Result::task)
            return visit_task(*found.made, resolver_.inside(*found.made, &value, found.context));
        if (found.made || value.kind == Value::Kind::unknown) {
            add({.kind = Edge::Kind::child, .from = state_, .places = {step.place}}, found, wait,
                labels_.before(step, outer, found.conditions));
            return {graph_.edges.size() - 1};
        }
        if (value.kind == Value::Kind::on) {
            add_edges({.from = state_, .places = {step.place}}, value.parts[1], found.context,
                      [&](auto& conditions) {
                          std::vector<std::string> all = certain_conditions(step);
                          llvm::append_range(all, found.conditions);
                          llvm::append_range(all, conditions);
                          return labels_.after(value.parts[0], found.context, all);
                      });
            return visit_wait(value.parts[0], found.context, step, outer);
        }
        if (value.kind != Value::Kind::race && value.kind != Value::Kind::all)
            return {};

        std::vector<Children> branches;
        for (const Value* part : value.parts) {
            if (!value.of_vector) {
                branches.push_back(visit_wait(part, found.context, step, outer));
            } else if (open_.emplace(part, found.context).second) {
                for (const Found& element : resolver_.resolve(part, found.context))
                    branches.push_back(visit_found(element, *part, step, outer));
                open_.erase({part, found.context});
            }
        }
        return side_by_side(std::move(branches));
    }

    /// Gives each branch regions of its own, if more than one has children.
    Children side_by_side(std::vector<Children> branches) {
        std::erase(branches, Children{});
        Children all;
        int last = 0;
        for (const Children& branch : branches) {
            const int before = last;
            for (const std::size_t index : branch) {
                int& region = graph_.edges[index].region;
                if (branches.size() > 1)
                    region = std::min(before + std::max(region, 1), most_regions);
                last = std::max(last, region);
            }
            llvm::append_range(all, branch);
        }
        return all;
    }

    void add_finish(const Step& step) {
        Edge edge{Edge::Kind::finish, state_, no_state, labels_.before(step, nullptr, {})};
        for (const Arrival& arrival : step.arrivals)
            edge.places.push_back(arrival.place);
        if (!edge.trigger.endings.empty())
            graph_.edges.push_back(std::move(edge));
    }

    /// Adds the edges of a yield or an entry in `function`.
    void add_start(const Function& function, const Step& step, const Context* context) {
        Edge edge{.from = state_, .verb = step.verb, .places = {step.place}};
        if (step.kind == Step::Kind::entry) {
            edge.kind = Edge::Kind::entry;
            edge.caller = &function;
        }
        add_edges(edge, step.value, context,
                  [&](auto& conditions) { return labels_.before(step, context, conditions); });
    }

    /// Adds an edge like `edge` for each state that `target` can be.
    template <class TriggerOf>
    void add_edges(const Edge& edge, const Value* target, const Context* context,
                   TriggerOf trigger_of) {
        for (const Found& found : targets(target, context)) {
            if (found.value->kind != Value::Kind::exit) {
                add(edge, found, *target, trigger_of(found.conditions));
                continue;
            }
            Edge exit = edge;
            exit.kind = Edge::Kind::exit;
            exit.verb.clear();
            for (Found next : targets(found.value->parts[0], found.context)) {
                next.conditions.insert(next.conditions.begin(), found.conditions.begin(),
                                       found.conditions.end());
                add(exit, next, *found.value->parts[0], trigger_of(next.conditions));
            }
        }
    }

    std::vector<Found> targets(const Value* target, const Context* context) {
        std::vector<Found> found = resolver_.resolve(target, context);
        if (found.empty())
            found.push_back({target, context});
        return found;
    }

    void add(Edge edge, const Found& found, const Value& written, Trigger trigger) {
        const auto known = ids_.find(found.made);
        edge.to = known == ids_.end() ? unknown_state : known->second;
        if (edge.to == unknown_state)
            edge.target = written.text;
        else if (!found.made->defined)
            graph_.undefined.insert(found.made->name);
        edge.trigger = std::move(trigger);
        graph_.edges.push_back(std::move(edge));
    }

    Graph& graph_;
    Resolver resolver_;
    Labels labels_;
    std::map<const Function*, StateId> ids_;
    std::set<const Function*> visited_;
    std::set<std::pair<const Value*, const Context*>> open_;
    std::map<std::pair<const Function*, const Context*>, std::vector<Edge>> task_children_;
    StateId state_ = no_state;
};

void add_returning_tasks(const std::vector<const Function*>& functions,
                         std::set<const Function*>& finishing) {
    Resolver resolver;
    Labels labels{resolver, finishing};
    const auto can_return = [&](const Step& step) {
        return step.kind == Step::Kind::finish && !labels.before(step, nullptr, {}).endings.empty();
    };
    for (bool grew = true; grew;) {
        grew = false;
        for (const Function* task : functions)
            if (task->result == Function::Result::task && !finishing.contains(task) &&
                (!task->defined || std::ranges::any_of(task->steps, can_return)))
                grew = finishing.insert(task).second;
    }
}

/// Adds the states that can finish, themselves or through their successors.
void add_finishing(const Graph& graph, std::set<const Function*>& finishing) {
    const Nesting nesting{graph};
    const auto can_finish = [&](StateId id) {
        const auto finishes = [](const Edge* edge) { return edge->kind == Edge::Kind::finish; };
        const auto leads_to_end = [&](const Edge* edge) {
            return edge->to == unknown_state || finishing.contains(graph.states[edge->to].function);
        };
        return !graph.states[id].function->defined ||
               std::ranges::any_of(nesting.edges[id], finishes) ||
               std::ranges::any_of(nesting.replacing(id), leads_to_end);
    };
    for (bool grew = true; grew;) {
        grew = false;
        for (StateId id = graph.states.size(); id-- > 0;)
            if (can_finish(id) && finishing.insert(graph.states[id].function).second)
                grew = true;
    }
}

} // namespace

Graph graph_of(const Program& program) {
    const std::vector<const Function*> functions = functions_in_order(program);
    Graph graph;
    graph.states = states_of(functions);

    // A parent can finish once its child is known to, so each round looks one level further up.
    std::set<const Function*> finishing;
    for (bool grew = true; grew;) {
        graph.edges.clear();
        add_returning_tasks(functions, finishing);
        EdgeFinder{graph, finishing}.find(functions);
        const std::size_t before = finishing.size();
        add_finishing(graph, finishing);
        grew = finishing.size() > before;
    }
    merge_alike(graph.edges);
    mark_reached(graph, program);
    return graph;
}

} // namespace costate::graph
