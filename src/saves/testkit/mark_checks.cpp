#include "saves/testkit/mark_checks.hpp"

#include "machine/frames.hpp"
#include "machine/guards.hpp"
#include "machine/tree.hpp"
#include "saves/problems.hpp"
#include "saves/record/history_reader.hpp"
#include "saves/record/laps.hpp"
#include "saves/record/plain_locals.hpp"
#include "saves/record/wait_shape.hpp"
#include "saves/write/save_index.hpp"
#include "schedule/events.hpp"
#include "waits/wait_type.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace costate::detail {
namespace {

using FailureKind = testkit::SaveFailure::Kind;

} // namespace

testkit::SaveFailure failure_at(const MachineData* machine, Frame& frame, FailureKind kind,
                                std::string text) {
    const SaveProblem place = problem_at(machine, frame, {}, std::move(text));
    return {kind, 0, place.machine, place.state, place.file, place.line, place.text};
}

MarkChecks::MarkChecks(testkit::SavedGame& game, std::size_t most_laps)
    : game_(game), saves_(*Access::target(game.saves())), most_laps_(most_laps) {
    saves_.watcher = this;
}

MarkChecks::~MarkChecks() {
    saves_.watcher = nullptr;
}

void MarkChecks::fail(const MachineData* machine, Frame& frame, FailureKind kind,
                      std::string text) {
    if (!failure)
        failure = failure_at(machine, frame, kind, std::move(text));
}

void MarkChecks::before_resume(Frame& frame) noexcept {
    const SchedulerData& scheduler = *saves_.scheduler;
    const ArenaScope outside{nullptr};
    if (scheduler.is_replaying()) {
        effects_before_ = game_.effects();
        return;
    }
    if (!first_resumed)
        first_resumed = failure_at(scheduler.current_machine(), frame, FailureKind::difference, {});
    check_locals(scheduler.current_machine(), frame);
}

void MarkChecks::after_resume(Frame& frame) noexcept {
    const SchedulerData& scheduler = *saves_.scheduler;
    const ArenaScope outside{nullptr};
    if (scheduler.is_replaying() && game_.effects() != effects_before_) {
        fail(scheduler.current_machine(), frame, FailureKind::repeated_effect,
             fmt::format("the replay of '{}' has had an effect again, before this wait. Skip it "
                         "while replaying()",
                         plain_name(frame.function)));
    }
}

void MarkChecks::check_frames() {
    saves_.scheduler->slots.find([this](const MachineData& machine) {
        for_each_root(machine, [&](Frame& root) {
            for_each_node(&root, [&](Node& node) {
                if (!is_frame(node) || node.progress != Progress::waiting ||
                    !static_cast<Frame&>(node).recorded)
                    return;
                check_locals(&machine, static_cast<Frame&>(node));
                check_laps(&machine, static_cast<Frame&>(node));
            });
        });
        return failure.has_value();
    });
}

void MarkChecks::check_locals(const MachineData* machine, Frame& frame) {
    const History& history = history_of(frame);
    if (history.flaw != Flaw::changed_local &&
        (history.flaw != Flaw::none || frame.progress != Progress::waiting ||
         PlainLocals{frame, saves_.frame_words}.hash() == history.locals))
        return;
    fail(machine, frame, FailureKind::changed_local,
         fmt::format("a local, parameter or capture of '{}' has changed during this wait, which a "
                     "replay does not repeat. Make it a Saved local",
                     plain_name(frame.function)));
}

void MarkChecks::check_laps(const MachineData* machine, Frame& frame) {
    // By hand, a loop forgets its laps only from half of the limit on.
    if (history_of(frame).waits <= most_laps_ ||
        (!saves_.game && has_repeated_lap(history_of(frame))))
        return;
    std::map<int, std::size_t> laps;
    for (TapeReader tape = entries_of(frame); !tape.at_end();) {
        const EntryHeader entry = take_entry(tape);
        const auto* wait = std::get_if<WaitHeader>(&entry);
        if (!wait || ++laps[wait->line] <= most_laps_ || failure)
            continue;
        fail(machine, frame, FailureKind::endless_loop,
             fmt::format("'{}' has been at this wait more than {} times, and remembers them all. "
                         "{}, or if the loop does end, raise most_laps",
                         plain_name(frame.function), most_laps_, loop_fix));
        failure->line = wait->line;
    }
}

} // namespace costate::detail
