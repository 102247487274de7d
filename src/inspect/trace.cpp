#include <costate/inspect.hpp>

#include "inspect/text.hpp"
#include "machine/qualified_names.hpp"
#include "memory/lasting_text.hpp"

namespace costate {

using namespace detail;

void LastingNames::put_in(Transition& transition) {
    for (std::string_view* name :
         {&transition.parent, &transition.from, &transition.to, &transition.file})
        *name = copy_of(*name);
    auto& [parent, from, to, interrupted] = transition.definitions;
    for (const Definition** definition : {&parent, &from, &to, &interrupted}) {
        if (*definition)
            *definition = copy_of(**definition);
    }
}

const char* LastingNames::copy_of(std::string_view name) {
    if (name.empty())
        return "";
    if (const auto found = known_.find(name); found != known_.end())
        return found->data();
    return known_.insert(lasting_text(name)).first->data();
}

const Definition* LastingNames::copy_of(const Definition& definition) {
    const auto [name, original_signature, original_file, line, column] = definition;
    if (const auto found = definitions_.find({line, column, original_signature, original_file});
        found != definitions_.end())
        return found->second;

    const char* signature = copy_of(original_signature);
    const char* file = copy_of(original_file);
    // Two files may reach one header by different paths.
    const auto function =
        functions_.try_emplace({qualified_name(name, signature), file_name_of(file), line, column},
                               Definition{copy_of(name), signature, file, line, column});
    return definitions_[{line, column, signature, file}] = &function.first->second;
}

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
    std::string text = fmt::format("{} {}", seconds(transition.at), transition.machine);
    if (!transition.parent.empty())
        text += fmt::format(" in {}", transition.parent);
    if (transition.from.empty())
        return fmt::format("{}: -> {}", text, transition.to);

    const std::string_view end = transition.finished ? "(finished)" : "(ended)";
    return fmt::format("{}: {} -> {} ({}, {}:{})", text, transition.from,
                       transition.to.empty() ? end : transition.to, cause_of(transition),
                       transition.file, transition.line);
}

std::string to_string(const Trace& trace) {
    std::string text;
    for (const Transition& transition : trace.transitions())
        text += (text.empty() ? "" : "\n") + to_string(transition);
    return text;
}

} // namespace costate
