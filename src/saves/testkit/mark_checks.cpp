#include "saves/testkit/mark_checks.hpp"

#include "machine/frames.hpp"
#include "machine/guards.hpp"
#include "machine/tree.hpp"
#include "saves/problems.hpp"
#include "saves/record/history_reader.hpp"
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

/// A frame's bytes, with those of its promise, waits, guards and `Saved` locals zeroed.
class PlainLocals {
public:
    explicit PlainLocals(Frame& frame) : begin_(static_cast<const std::byte*>(block_of(frame))) {
        const std::size_t size = storage_of(frame).size;
        // An arena's block may be a little larger than the frame.
        unpoison(begin_, size);
        bytes.assign(begin_, begin_ + size);
        mask(&frame, sizeof frame);
        const History& history = history_of(frame);
        for (const SavedLocal* local = history.saved; local; local = local->links.next)
            mask(local, local->size);
        const GuardList* guards = guards_of(frame);
        for (const Guard* guard = guards ? guards->oldest : nullptr; guard; guard = guard->newer)
            mask(guard, sizeof *guard);
        mask_wait(static_cast<const Wait&>(*frame.child), history.results);
    }

    std::vector<std::byte> bytes;

private:
    void mask(const void* address, std::size_t size) noexcept {
        const std::size_t offset =
            reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(begin_);
        if (offset < bytes.size())
            std::fill_n(&bytes[offset], std::min(size, bytes.size() - offset), std::byte{});
    }

    void mask_wait(const Wait& wait, const ResultType* results) noexcept {
        mask(&wait, results && results->type ? results->wait_size : type_of(wait).size);
        std::size_t index = 0;
        for (const Wait* part : parts_of(wait))
            mask_wait(*part, results_of_part(results, index++));
    }

    const std::byte* begin_;
};

/// What `node` waits on, unless that is nothing or a signal.
const ChannelData* keeping_source_of(const Node& node) noexcept {
    if (!is_leaf(node) || node.progress == Progress::spent)
        return nullptr;
    const auto& wait = static_cast<const Wait&>(node);
    const WaitType& type = type_of(wait);
    Channel* source = type.source ? type.source(wait) : nullptr;
    if (!source || source->is_orphaned || data_of(source).type->kind == ValueKind::signal)
        return nullptr;
    return &data_of(source);
}

} // namespace

testkit::SaveFailure failure_at(const MachineData* machine, Frame& frame, FailureKind kind,
                                std::string text) {
    const SaveProblem place = problem_at(machine, frame, {}, std::move(text));
    return {kind, 0, place.machine, place.state, place.file, place.line, place.text};
}

std::optional<testkit::SaveFailure> find_unnamed_source(testkit::SavedGame& game) {
    const Names names = game.names();
    SaveIndex index{*Access::target(game.scheduler()), table_of(names)};
    std::optional<testkit::SaveFailure> failure;
    for (const IndexedMachine& machine : index.machines) {
        for_each_root(*machine.data, [&](Frame& root) {
            for_each_node(&root, [&](Node& node) {
                const ChannelData* source = keeping_source_of(node);
                if (failure || !source || index.number_of(source->identity.serial))
                    return;
                failure = failure_at(
                    machine.data, frame_at(node), FailureKind::difference,
                    fmt::format("The {} of this wait has no name, so what it holds is not saved. "
                                "Add it with names.add",
                                word_for(source->type->kind)));
            });
        });
    }
    return failure;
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
    if (frame.child)
        check_locals(scheduler.current_machine(), frame);
}

void MarkChecks::after_resume(Frame& frame) noexcept {
    const SchedulerData& scheduler = *saves_.scheduler;
    const ArenaScope outside{nullptr};
    if (!scheduler.is_replaying() && frame.progress == Progress::waiting) {
        locals_[&frame] = PlainLocals{frame}.bytes;
    } else if (scheduler.is_replaying() && game_.effects() != effects_before_) {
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
    const std::vector<std::byte> now = PlainLocals{frame}.bytes;
    // One that was waiting before this watched is seen for the first time.
    if (locals_.try_emplace(&frame, now).first->second == now)
        return;
    fail(machine, frame, FailureKind::changed_local,
         fmt::format("a local, parameter or capture of '{}' has changed during this wait, which a "
                     "replay does not repeat. Make it a Saved local",
                     plain_name(frame.function)));
}

void MarkChecks::check_laps(const MachineData* machine, Frame& frame) {
    if (history_of(frame).waits <= most_laps_)
        return;
    std::map<int, std::size_t> laps;
    for (const int line : lines_of_waits(frame)) {
        if (++laps[line] <= most_laps_ || failure)
            continue;
        fail(machine, frame, FailureKind::endless_loop,
             fmt::format("'{}' has been at this wait more than {} times, and remembers them all. "
                         "Begin each lap of the loop with checkpoint(), or if the loop does end, "
                         "raise most_laps",
                         plain_name(frame.function), most_laps_));
        failure->line = line;
    }
}

} // namespace costate::detail
