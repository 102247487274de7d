#pragma once

#include "graph/program.hpp"

#include <map>
#include <set>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

namespace costate::graph {

/// A call that is being looked into, which gives its function's parameters their values. Where
/// there is none, a parameter is whatever any call in the program passes.
struct Context {
    const Function* function;
    const Value* call;
    const Context* caller;
};

/// One thing that a value can be.
struct Found {
    /// A wait, a function, a record, an `exit_to`, an unknown, or the call that makes `made`.
    const Value* value;
    const Context* context;
    /// The state or task that is made.
    const Function* made = nullptr;
    std::vector<std::string> conditions{};
    /// The outermost call of a helper that returned it, or null.
    const Value* helper = nullptr;
};

/// Follows values through variables, parameters, containers and the functions that return them.
class Resolver {
public:
    std::vector<Found> resolve(const Value* value, const Context* context);

    /// The context inside `function`. It is null for a call that is recursive, is deep inside
    /// others, or passes nothing that can hold a state.
    const Context* inside(const Function& function, const Value* call, const Context* caller);

private:
    using Visit = std::pair<const Value*, const Context*>;

    class Search;

    std::map<std::tuple<const Function*, const Value*, const Context*>, Context> contexts_;
    std::map<const Function*, Value> names_;
    /// The searches under way, so that one never waits for itself.
    std::set<Visit> resolving_;
    Value unknown_;
};

/// The conditions that hold at `step` however control came to it.
std::vector<std::string> certain_conditions(const Step& step);

} // namespace costate::graph
