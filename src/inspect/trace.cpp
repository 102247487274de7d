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
    kept.machine = keep(transition.machine);
    kept.label = keep(transition.label);
    transitions_.push_back(kept);

    if (transitions_.size() > capacity_) {
        release(transitions_.front().machine);
        release(transitions_.front().label);
        transitions_.pop_front();
    }
}

std::string_view Trace::keep(std::string_view name) {
    if (name.empty())
        return "";
    auto kept = names_.find(name);
    if (kept == names_.end())
        kept = names_.emplace(name, 0).first;
    ++kept->second;
    return kept->first;
}

void Trace::release(std::string_view name) noexcept {
    if (const auto kept = names_.find(name); kept != names_.end() && --kept->second == 0)
        names_.erase(kept);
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
