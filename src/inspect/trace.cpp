#include <costate/inspect.hpp>

#include "inspect/text.hpp"

namespace costate {

Trace::Trace(Scheduler& scheduler, std::size_t capacity)
    : capacity_(capacity),
      watch_(scheduler.observe([this](const Transition& transition) { record(transition); })) {}

void Trace::clear() noexcept {
    transitions_.clear();
    names_.clear();
}

void Trace::record(const Transition& transition) {
    Transition kept = transition;
    code_names_.put_in(kept);
    auto name = names_.find(transition.machine);
    if (name == names_.end())
        name = names_.emplace(transition.machine, 0).first;
    transitions_.emplace_back(kept).machine = name->first;
    ++name->second;

    if (transitions_.size() > capacity_) {
        const auto oldest = names_.find(transitions_.front().machine);
        transitions_.pop_front();
        if (--oldest->second == 0)
            names_.erase(oldest);
    }
}

std::string to_string(const Transition& transition) {
    std::string text = fmt::format("{} {}", detail::seconds(transition.at), transition.machine);
    if (!transition.parent.empty())
        text += fmt::format(" in {}", transition.parent);
    if (transition.from.empty())
        return fmt::format("{}: -> {}", text, transition.to);

    const std::string_view end = transition.finished ? "(finished)" : "(ended)";
    return fmt::format("{}: {} -> {} ({}, {}:{})", text, transition.from,
                       transition.to.empty() ? end : transition.to, detail::cause_of(transition),
                       transition.file, transition.line);
}

std::string to_string(const Trace& trace) {
    std::string text;
    for (const Transition& transition : trace.transitions())
        text += (text.empty() ? "" : "\n") + to_string(transition);
    return text;
}

} // namespace costate
