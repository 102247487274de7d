#include "graph/model/labels.hpp"

#include "graph/model/words.hpp"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace costate::graph {
namespace {

/// A label may have line breaks, and the text format has one line for each edge.
std::string on_one_line(std::string label) {
    std::ranges::replace_if(label, [](unsigned char c) { return c < ' '; }, ' ');
    return label;
}

std::string either(const std::vector<Ending>& endings) {
    std::vector<std::string> texts;
    texts.reserve(endings.size());
    for (const Ending& ending : endings)
        texts.push_back(ending.label.empty() ? ending.text : on_one_line(ending.label));
    return join(texts, " or ");
}

/// Whether one pair of parentheses holds all of `text`.
bool is_parenthesised(const std::string& text) {
    int depth = 0;
    for (std::size_t at = 0; at + 1 < text.size(); ++at) {
        depth += text[at] == '(' ? 1 : text[at] == ')' ? -1 : 0;
        if (depth == 0)
            return false;
    }
    return depth == 1;
}

std::string bracketed(const std::vector<std::string>& conditions) {
    const std::string text = join(conditions, " && ");
    if (text.empty())
        return {};
    return "[" + (is_parenthesised(text) ? text.substr(1, text.size() - 2) : text) + "]";
}

} // namespace

Trigger Labels::before(const Step& step, const Context* context,
                       const std::vector<std::string>& conditions) {
    // Waits that share their conditions are listed together.
    struct Way {
        std::string conditions;
        std::vector<Ending> endings{};
        bool needs_no_wait = false;
    };
    std::vector<Way> ways;
    Trigger trigger;
    for (const Arrival& arrival : step.arrivals) {
        const std::vector<Ending> own = arrival.wait
                                            ? endings(arrival.wait, context, arrival.losers)
                                            : std::vector<Ending>{{.text = ""}};
        if (own.empty())
            continue;
        std::vector<std::string> all = arrival.conditions;
        llvm::append_range(all, conditions);
        const std::string text = bracketed(all);
        auto way = std::ranges::find(ways, text, &Way::conditions);
        if (way == ways.end())
            way = ways.insert(way, {text});
        if (!arrival.wait_is_in_conditions)
            llvm::append_range(way->endings, own);
        way->needs_no_wait = way->needs_no_wait || !arrival.wait;
        llvm::append_range(trigger.endings, own);
    }

    std::vector<std::string> texts;
    for (const Way& way : ways) {
        const bool leaves = step.kind == Step::Kind::yield || step.kind == Step::Kind::finish;
        // What can come before any wait is told by its conditions alone.
        const bool names_waits = !way.needs_no_wait || (leaves && way.conditions.empty());
        if (!names_waits && way.conditions.empty())
            return trigger;
        texts.push_back(join({names_waits ? either(way.endings) : "", way.conditions}, " "));
    }
    trigger.text = ways.empty() ? "never" : join(texts, ", or ");
    return trigger;
}

Trigger Labels::after(const Value* wait, const Context* context,
                      const std::vector<std::string>& conditions) {
    const std::vector<Ending> own = endings(wait, context);
    return {join({own.empty() ? "never" : either(own), bracketed(conditions)}, " "), own};
}

std::vector<Ending> Labels::endings(const Value* wait, const Context* context,
                                    const std::set<std::size_t>& losers) {
    if (!open_.emplace(wait, context).second)
        return {{wait->text}};
    std::vector<Ending> all;
    const std::vector<Found> waits = resolver_.resolve(wait, context);
    if (waits.empty())
        all.push_back({wait->text});
    for (const Found& found : waits) {
        const Value& value = *found.value;
        const std::string& text = found.helper ? found.helper->text : value.text;
        if (found.made && found.made->result == Function::Result::state) {
            if (finishing_.contains(found.made))
                all.push_back({(found.helper ? text : found.made->plain_name) + " finishes"});
        } else if (found.made) {
            if (finishing_.contains(found.made))
                all.push_back({text});
        } else if (value.kind == Value::Kind::wait) {
            all.push_back({text, value.cause, value.label});
        } else if (value.kind == Value::Kind::race) {
            for (std::size_t i = 0; i < value.parts.size(); ++i)
                if (!losers.contains(i))
                    llvm::append_range(all, endings(value.parts[i], found.context));
        } else if (value.kind == Value::Kind::all) {
            llvm::append_range(all, endings_of_all(found));
        } else if (value.kind != Value::Kind::endless && value.kind != Value::Kind::on) {
            all.push_back({wait->text});
        }
    }
    open_.erase({wait, context});
    return all;
}

std::vector<Ending> Labels::endings_of_all(const Found& all) {
    // Only a run shows what a vector holds, and an empty one ends at once.
    if (all.value->of_vector)
        return {{all.value->text}};
    std::vector<std::string> branches;
    for (const Value* branch : all.value->parts) {
        const std::vector<Ending> own = endings(branch, all.context);
        if (own.empty())
            return {};
        branches.push_back(own.size() > 1 ? "(" + either(own) + ")" : either(own));
    }
    return {{join(branches, " and ")}};
}

} // namespace costate::graph
