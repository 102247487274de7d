#include "live/swap.hpp"

#include "base/exception_text.hpp"
#include "machine/history.hpp"
#include "machine/tree.hpp"
#include "saves/problems.hpp"
#include "schedule/scheduler_data.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <unordered_set>
#include <utility>

namespace costate::detail::live {
namespace {

/// A reload has rules of its own, which the game's saves must not take on.
class ReloadRules {
public:
    explicit ReloadRules(SavesData& saves) noexcept
        : saves_(saves), allowed_restarts_(std::exchange(saves.allows_restarts, true)),
          restored_held_keys_(std::exchange(saves.restores_held_keys, true)) {
        saves.is_reloading = true;
    }
    ReloadRules(const ReloadRules&) = delete;
    ReloadRules& operator=(const ReloadRules&) = delete;

    ~ReloadRules() {
        saves_.allows_restarts = allowed_restarts_;
        saves_.restores_held_keys = restored_held_keys_;
        saves_.is_reloading = false;
    }

private:
    SavesData& saves_;
    bool allowed_restarts_;
    bool restored_held_keys_;
};

/// One line for all the machines of which the same can be said.
class Lines {
public:
    void add(std::string line) {
        const auto [entry, is_new] = counts_.try_emplace(std::move(line), 0);
        if (is_new)
            order_.push_back(&*entry);
        ++entry->second;
    }

    [[nodiscard]] std::string text() const {
        std::string all;
        for (const auto* entry : order_) {
            all.append("\n  ").append(entry->first);
            if (entry->second > 1)
                all += fmt::format(" (x{})", entry->second);
        }
        return all;
    }

private:
    std::map<std::string, std::size_t> counts_;
    std::vector<const std::pair<const std::string, std::size_t>*> order_;
};

bool is_restart(const SaveProblem& problem) noexcept {
    using enum SaveProblem::Kind;
    return problem.kind != other_line && problem.kind != other_arguments &&
           problem.kind != new_machine;
}

void add_problems(const std::vector<SaveProblem>& problems, Lines& lines) {
    for (const SaveProblem& problem : problems) {
        const std::string_view verdict = is_restart(problem) ? "restarted" : "note";
        lines.add(problem.file.empty()
                      ? fmt::format("{}: {}", verdict, problem.text)
                      : fmt::format("{}: {}, since {}", verdict,
                                    describe({problem.state, problem.file, problem.line}),
                                    problem.text));
    }
}

std::string describe_states(const SchedulerData& scheduler,
                            const std::vector<SaveProblem>& problems) {
    Lines lines;
    add_problems(problems, lines);
    std::size_t went_on = 0;
    std::size_t restarted = 0;
    const auto visit = [&](Node& node) {
        if (!is_started_state(node))
            return;
        const Frame& state = static_cast<Frame&>(node);
        const bool restarts = state.recorded && history_of(state).flaw == Flaw::diverged;
        ++(restarts ? restarted : went_on);
        if (!restarts)
            lines.add("went on: " + describe_frame(state));
    };
    scheduler.slots.find([&](const MachineData& machine) {
        for_each_root(machine, [&](Frame& root) { for_each_node(&root, visit); });
        return false;
    });
    return fmt::format("{} {} went on, and {} restarted{}", went_on,
                       went_on == 1 ? "state" : "states", restarted, lines.text());
}

/// A load stops a machine that it can neither replay nor restart. That is no loss only if it is a
/// local, which its owner makes again.
void check_none_stopped(const SchedulerData& scheduler, const nlohmann::json& doc,
                        const std::vector<SaveProblem>& problems) {
    if (problems.empty())
        return;
    std::unordered_set<std::uint64_t> running;
    scheduler.slots.find([&](const MachineData& machine) {
        if (machine.root)
            running.insert(machine.id);
        return false;
    });
    for (const nlohmann::json& machine : doc.at("machines")) {
        if (!machine.contains("frame") || machine.contains("local") ||
            running.contains(machine.at("id").get<std::uint64_t>()))
            continue;
        const auto cause = std::ranges::find_if(problems, [&](const SaveProblem& problem) {
            return is_restart(problem) && problem.file.empty();
        });
        if (cause != problems.end())
            refuse_load(to_string(*cause));
    }
}

void add_states(SavesData& saves, const LiveStates& states, Listed as) {
    list_each(states, [&](std::string_view name, const ListedFunction& function) {
        saves.catalogue.add(name, function, as);
    });
}

} // namespace

bool is_open(const SavesData& saves) noexcept {
    return saves.scheduler && !saves.scheduler->closed && !saves.game->is_closed();
}

std::string current_cause() {
    std::string cause{message_of(std::current_exception())};
    constexpr std::string_view prefix = "costate: ";
    return cause.starts_with(prefix) ? cause.substr(prefix.size()) : cause;
}

void list_states(SavesData& saves, const LiveStates& states) {
    saves.catalogue.remove_live_states();
    add_states(saves, states, Listed::live);
}

Swap swap_states(Saves& saves, const LiveStates& old, const LiveStates& next) {
    SavesData& data = *Access::target(saves);
    const ReloadRules rules{data};
    std::string cause;
    const auto note_cause = [&] { cause = current_cause(); };
    nlohmann::json doc;
    const auto save = [&] { doc = saves.save().doc; };
    // The edit may be that a running state is listed at last.
    const auto list_both = [&] {
        list_states(data, old);
        add_states(data, next, Listed::if_missing);
    };
    const bool needs_both = !attempt(save, note_cause);
    if (needs_both && !(attempt(list_both, note_cause) && attempt(save, note_cause))) {
        list_states(data, old);
        return {Swap::Outcome::save_refused, cause};
    }

    const std::uint64_t loads = data.scheduler->hooks->loads;
    std::vector<SaveProblem> problems;
    const auto load = [&] {
        list_states(data, next);
        problems = saves.load(doc);
        if (is_open(data))
            check_none_stopped(*data.scheduler, doc, problems);
    };
    data.can_turn_back = true;
    const bool is_loaded = attempt(load, note_cause);
    data.can_turn_back = false;
    if (!is_open(data))
        return {Swap::Outcome::load_refused, "the game was destroyed as its states were swapped"};
    if (is_loaded)
        return {Swap::Outcome::done, describe_states(*data.scheduler, problems)};

    if (data.scheduler->hooks->loads != loads) {
        needs_both ? list_both() : list_states(data, old);
        Lines lines;
        add_problems(saves.load(doc), lines);
        cause += lines.text();
    }
    list_states(data, old);
    return {Swap::Outcome::load_refused, cause};
}

} // namespace costate::detail::live
