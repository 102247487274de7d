#include "saves/problems.hpp"

#include "machine/tree.hpp"

#include <fmt/format.h>

#include <array>

namespace costate {
namespace detail {

SaveProblem problem_at(const MachineData* machine, Frame& frame, SaveProblem::Kind kind,
                       std::string text) {
    const Site site = site_of(frame);
    return {kind,
            std::string{machine ? name_of(*machine) : ""},
            std::string{site.state},
            std::string{site.file},
            site.line,
            std::move(text)};
}

SaveProblem divergence(std::string_view machine, std::string_view state, std::string text) {
    constexpr auto kind = SaveProblem::Kind::diverged;
    return {kind, std::string{machine}, std::string{state}, {}, 0, std::move(text)};
}

SaveProblem problem_of_flaw(const MachineData* machine, Frame& frame, Flaw flaw,
                            std::string_view detail) {
    using Kind = SaveProblem::Kind;
    const auto problem = [&](Kind kind, std::string_view cause) {
        return problem_at(
            machine, frame, kind,
            fmt::format("'{}' cannot be replayed: {}", plain_name(frame.function), cause));
    };
    switch (flaw) {
    case Flaw::too_long:
        return problem(
            Kind::too_long,
            fmt::format("its history is past the limit, and its laps differ too much to be "
                        "forgotten. {}, or raise history_limit",
                        loop_fix));
    case Flaw::caught_exception:
        return problem(Kind::unsaveable_past,
                       "it has caught an exception from a wait, or from a call that a replay "
                       "skips, such as go. After the catch, yield a state");
    case Flaw::out_of_memory:
        return problem(Kind::unsaveable_past, "memory ran out as its history was written");
    case Flaw::unsaveable_value:
        return problem(Kind::unsaveable_past,
                       fmt::format("it has met {}", detail.empty()
                                                        ? "a value that could not be saved. The "
                                                          "problems of the save say which"
                                                        : detail));
    case Flaw::changed_local:
        return problem(
            Kind::changed_local,
            "one of its locals, parameters or captures has changed during a wait, which a "
            "replay does not repeat. Make that a Saved local");
    default:
        return problem(Kind::diverged, "it was waiting to start again after an earlier load. Tick "
                                       "once before you save");
    }
}

std::string describe_refusal(const SaveProblem& problem) {
    return fmt::format("{}. To go on in spite of such problems, call saves.allow_restarts()",
                       to_string(problem));
}

void refuse_save(std::string_view cause) {
    refuse(fmt::format("save was refused: {}", cause));
}

void refuse_load(std::string_view cause) {
    refuse(fmt::format("load was refused: {}", cause));
}

std::string describe_frame(const Frame& frame) {
    return describe(Site{plain_name(frame.function), frame.source.file_name(), frame.line});
}

} // namespace detail

std::string_view to_string(SaveProblem::Kind kind) noexcept {
    static constexpr auto by_kind =
        std::to_array<std::string_view>({"other_line", "other_arguments", "diverged", "too_long",
                                         "unsaveable_past", "changed_local", "new_machine"});
    return by_kind[static_cast<std::size_t>(kind)];
}

std::string to_string(const SaveProblem& problem) {
    if (problem.state.empty())
        return fmt::format("{}: {}", to_string(problem.kind), problem.text);
    return fmt::format("{} in {} of machine '{}': {}", to_string(problem.kind),
                       detail::describe({problem.state, problem.file, problem.line}),
                       problem.machine, problem.text);
}

} // namespace costate
