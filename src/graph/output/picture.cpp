#include "graph/model/nesting.hpp"
#include "graph/model/words.hpp"
#include "graph/output/formats.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/Support/JSON.h>

#include <algorithm>
#include <map>
#include <tuple>

namespace costate::graph {
namespace {

using diagram::Arrow, diagram::Box, diagram::Region;

constexpr std::size_t line_width = 20;
constexpr std::size_t most_lines = 8;

/// Breaks at spaces, and in a long word after a dot or a parenthesis. A condition starts a line.
std::vector<std::string> wrapped(const std::string& raw) {
    const std::string text = llvm::json::isUTF8(raw) ? raw : llvm::json::fixUTF8(raw);
    std::vector<std::string> lines;
    for (std::string_view rest = text; !rest.empty();) {
        std::size_t length = std::min(rest.find(" ["), rest.size());
        if (length > line_width + 4) {
            std::size_t at = rest.find_last_of(' ', line_width);
            if (at == rest.npos || at < line_width / 3)
                at = rest.substr(0, line_width).find_last_of(".(");
            if (at == rest.npos || at < line_width / 3)
                at = rest.find_first_of(" .(", line_width);
            if (at != rest.npos && at + 4 < length)
                length = rest[at] == ' ' ? at : at + 1;
        }
        lines.emplace_back(lines.size() + 1 == most_lines && length < rest.size()
                               ? std::string{rest.substr(0, length)} + " ..."
                               : rest.substr(0, length));
        if (lines.size() == most_lines)
            break;
        rest.remove_prefix(std::min(rest.find_first_not_of(' ', length), rest.size()));
    }
    return lines;
}

class Painter {
public:
    explicit Painter(const Graph& graph) : graph_(graph), nesting_(graph) {}

    diagram::Picture paint() {
        gather_starts();
        diagram::Picture boxes;
        for (const auto& [name, start] : characters_) {
            const std::string plain = unqualified(name);
            const auto namesakes = std::ranges::count_if(
                characters_, [&](auto& other) { return unqualified(other.first) == plain; });
            Box box{next_id()};
            if (!name.empty())
                box.lines = {namesakes > 1 ? name.str() : plain};
            opened_.clear();
            box.regions.push_back(region(box.id, start, true));
            boxes.push_back(std::move(box));
        }
        return boxes;
    }

private:
    /// What a region starts from: edges into it, and states that no edge leads to.
    struct Start {
        std::vector<const Edge*> edges;
        std::vector<StateId> states;
    };

    void gather_starts() {
        std::set<StateId> drawn;
        for (const Edge& edge : graph_.edges) {
            if (!edge.is_entry())
                continue;
            const Function* owner =
                edge.leads_to_state() ? graph_.states[edge.to].function : edge.caller;
            characters_[owner->character].edges.push_back(&edge);
            drawn.insert(edge.to);
        }
        spread(graph_, drawn);

        std::set<StateId> led_to;
        for (const Edge& edge : graph_.edges)
            if (edge.to != edge.from)
                led_to.insert(edge.to);
        const auto start_from = [&](StateId id) {
            const StateNode& state = graph_.states[id];
            if (state.shown && state.function->defined && drawn.insert(id).second) {
                characters_[state.function->character].states.push_back(id);
                spread(graph_, drawn);
            }
        };
        if (graph_.root != no_state)
            start_from(graph_.root);
        for (const bool in_cycles : {false, true})
            for (StateId id = 0; id < graph_.states.size(); ++id)
                if (in_cycles || !led_to.contains(id))
                    start_from(id);
    }

    Region region(const std::string& id, const Start& start, bool is_top) {
        Region drawn{id, {}};
        std::map<StateId, std::string> ids;
        std::vector<StateId> states;
        const auto id_of = [&](StateId state) {
            const auto [entry, is_new] = ids.try_emplace(state);
            if (is_new) {
                entry->second = next_id();
                states.push_back(state);
            }
            return entry->second;
        };
        std::vector<Box> unknowns;
        const auto add_arrow = [&](const std::string& from, const Edge& edge,
                                   const std::string& words) {
            Arrow arrow{from, edge.leads_to_state() ? id_of(edge.to) : "", wrapped(words)};
            arrow.never_taken = edge.never_taken;
            if (edge.to == unknown_state) {
                unknowns.push_back({arrow.to = next_id(), wrapped(edge.target), {}, true});
                unknowns.back().lines.insert(unknowns.back().lines.begin(), "unknown");
            }
            add_once(drawn.arrows, std::move(arrow));
        };

        std::set<std::tuple<StateId, std::string, bool>> starts;
        for (const Edge* edge : start.edges) {
            const std::string words =
                edge->is_entry() ? entry_words(*edge, start) : edge->trigger.text;
            if (starts.emplace(edge->to, words + edge->target, edge->never_taken).second)
                add_arrow("", *edge, words);
        }
        for (const StateId state : start.states)
            id_of(state);
        // Each arrow may add a state to the list.
        for (std::size_t next = 0; next < states.size();) {
            const StateId state = states[next++];
            for (const Edge* edge : nesting_.replacing(state))
                add_arrow(ids[state], *edge,
                          edge->kind == Edge::Kind::exit
                              ? join({"exit from " + title(edge->from), edge->trigger.text}, ": ")
                              : edge->trigger.text);
            // In a top state, an exit is a plain transition.
            for (const Edge* edge : nesting_.edges[state])
                if (edge->kind == Edge::Kind::finish || (is_top && edge->kind == Edge::Kind::exit))
                    add_arrow(ids[state], *edge, edge->trigger.text);
        }
        for (Arrow& arrow : drawn.arrows)
            if (arrow.never_taken)
                arrow.lines.emplace_back("(never taken)");

        for (const StateId state : states)
            drawn.boxes.push_back(box(state, ids[state], states));
        llvm::append_range(drawn.boxes, unknowns);
        return drawn;
    }

    /// Two ways to start in the same state share an arrow.
    static void add_once(std::vector<Arrow>& arrows, Arrow arrow) {
        const auto twin = std::ranges::find_if(arrows, [&](const Arrow& other) {
            return other.from == arrow.from && other.to == arrow.to &&
                   other.never_taken == arrow.never_taken &&
                   (arrow.from.empty() || other.lines == arrow.lines);
        });
        if (twin == arrows.end())
            return arrows.push_back(std::move(arrow));
        if (twin->lines == arrow.lines)
            return;
        if (arrow.lines.empty())
            std::swap(arrow.lines, twin->lines);
        if (twin->lines.empty())
            twin->lines = {"at first"};
        twin->lines.back() += ", or";
        twin->lines.insert(twin->lines.end(), arrow.lines.begin(), arrow.lines.end());
    }

    /// A character's plain start needs no words.
    [[nodiscard]] std::string entry_words(const Edge& edge, const Start& start) const {
        const bool is_spawned = std::ranges::count(start.edges, "spawn", &Edge::verb) > 0;
        const bool from_state = edge.from != no_state;
        const bool needs_verb = from_state || edge.verb == "push" ||
                                (edge.verb == "go" && (is_spawned || !edge.trigger.text.empty()));
        const std::string verb = edge.verb + (from_state ? " from " + title(edge.from) : "");
        return join({needs_verb ? verb : "", from_state ? "" : edge.trigger.text}, " ");
    }

    [[nodiscard]] std::string title(StateId state) const {
        const Function& function = *graph_.states[state].function;
        return function.plain_name == "lambda" ? graph_.states[state].name
                                               : unqualified(function.name);
    }

    Box box(StateId state, const std::string& id, const std::vector<StateId>& neighbours) {
        const StateNode& node = graph_.states[state];
        const auto namesakes = std::ranges::count_if(
            neighbours, [&](StateId other) { return title(other) == title(state); });
        const bool is_unreached = shows_unreached_ && !node.reached;
        Box drawn{id, {namesakes > 1 ? node.name : title(state)}, {}, is_unreached};
        if (is_unreached)
            drawn.lines.emplace_back("(not reached)");

        // Children are listed as their functions are.
        std::multimap<StateId, const Edge*> children;
        for (const Edge* edge : nesting_.edges[state])
            if (edge->kind == Edge::Kind::child)
                children.emplace(edge->to, edge);
        std::map<int, Start> regions;
        for (const auto& [child, edge] : children)
            regions[std::max(edge->region, 1)].edges.push_back(edge);
        // A parent's inside is drawn once for each character, which also ends any recursion.
        if (!regions.empty() && !opened_.insert(state).second) {
            drawn.lines.emplace_back("(opened elsewhere)");
            return drawn;
        }
        for (const auto& [number, start] : regions)
            drawn.regions.push_back(
                region(id + "_" + std::to_string(drawn.regions.size()), start, false));
        return drawn;
    }

    std::string next_id() { return "s" + std::to_string(boxes_made_++); }

    const Graph& graph_;
    const Nesting nesting_;
    /// Files that start no machine are only a part of a game, and the rest may reach any state.
    bool shows_unreached_ =
        graph_.root == no_state && std::ranges::any_of(graph_.states, &StateNode::reached);
    llvm::MapVector<llvm::StringRef, Start> characters_;
    std::set<StateId> opened_;
    int boxes_made_ = 0;
};

} // namespace

diagram::Picture picture_of(const Graph& graph) {
    return Painter{graph}.paint();
}

} // namespace costate::graph
