#pragma once

#include "graph/model/graph.hpp"
#include "graph/model/resolver.hpp"

#include <set>
#include <string>
#include <vector>

namespace costate::graph {

/// Puts into words what leads to an edge.
class Labels {
public:
    /// `finishing` has the tasks that can return, and the states whose child machine can finish.
    Labels(Resolver& resolver, const std::set<const Function*>& finishing)
        : resolver_(resolver), finishing_(finishing) {}

    /// The waits and conditions before `step`, and then the `conditions` of its target.
    Trigger before(const Step& step, const Context* context,
                   const std::vector<std::string>& conditions);

    /// The same for the wait of an `on`.
    Trigger after(const Value* wait, const Context* context,
                  const std::vector<std::string>& conditions);

private:
    std::vector<Ending> endings(const Value* wait, const Context* context,
                                const std::set<std::size_t>& losers = {});
    std::vector<Ending> endings_of_all(const Found& all);

    Resolver& resolver_;
    const std::set<const Function*>& finishing_;
    /// What is being looked into, so that recursion ends.
    std::set<std::pair<const Value*, const Context*>> open_;
};

} // namespace costate::graph
