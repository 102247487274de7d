#include "graph/reader/paths.hpp"

#include <algorithm>
#include <utility>

namespace costate::graph {

Paths joined(Paths paths, const Paths& others) {
    for (const Path& other : others) {
        const auto same = std::find_if(paths.begin(), paths.end(), [&](const Path& path) {
            return path.wait == other.wait && path.losers == other.losers;
        });
        if (same == paths.end()) {
            paths.push_back(other);
            continue;
        }
        std::vector<Condition>& own = same->conditions;
        const auto differs =
            std::mismatch(own.begin(), own.end(), other.conditions.begin(), other.conditions.end());
        own.erase(differs.first, own.end());
    }
    return paths;
}

Paths after_wait(const Paths& paths, const clang::CoawaitExpr& wait) {
    Paths after;
    for (const Path& path : paths) {
        Path next{.wait = &wait};
        for (Condition condition : path.conditions) {
            condition.has_the_wait = false;
            if (condition.statement)
                next.conditions.push_back(std::move(condition));
        }
        after = joined(std::move(after), {next});
    }
    return after;
}

void leave(Paths& paths, const void* statement) {
    for (Path& path : paths)
        for (Condition& condition : path.conditions)
            if (condition.statement == statement)
                condition.statement = nullptr;
}

std::vector<std::string> shown_conditions(const Path& path) {
    std::vector<std::string> shown;
    const std::vector<Condition>& all = path.conditions;
    for (auto each = all.begin(); each != all.end(); ++each) {
        const bool goes_without_saying =
            each->by_default && !each->has_the_wait &&
            std::any_of(each, all.end(), [](const Condition& later) { return !later.by_default; });
        if (!goes_without_saying)
            shown.push_back(each->text);
    }
    return shown;
}

} // namespace costate::graph
