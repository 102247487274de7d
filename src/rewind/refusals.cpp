#include "rewind/refusals.hpp"

#include "machine/frames.hpp"
#include "machine/tree.hpp"
#include "memory/strays.hpp"
#include "memory/visitors.hpp"
#include "objects/kinds.hpp"
#include "rewind/rewind_data.hpp"
#include "schedule/heap_check.hpp"

#include <fmt/format.h>

#include <functional>
#include <string>
#include <vector>

namespace costate::detail {
namespace {

/// Finds a frame that `matches`, in any machine. Frozen frames are searched too.
template <class Predicate>
Frame* find_frame(const SchedulerData& scheduler, Predicate matches) {
    Node* found = nullptr;
    scheduler.slots.find([&](const MachineData& machine) {
        for_each_root(machine, [&](Frame& root) {
            if (found)
                return;
            found = find_node(&root, [&](Node& node) {
                return is_frame(node) && matches(static_cast<Frame&>(node));
            });
        });
        return found != nullptr;
    });
    return static_cast<Frame*>(found);
}

std::string describe(const Frame* frame, std::string_view otherwise) {
    return frame
               ? describe(Site{plain_name(frame->function), frame->source.file_name(), frame->line})
               : std::string{otherwise};
}

std::string frame_problem(const SchedulerData& scheduler) {
    const std::optional<const Frame*> foreign = scheduler.ownership.foreign_frames > 0
                                                    ? find_frame(scheduler, is_foreign)
                                                    : find_stray(scheduler);
    if (foreign) {
        return fmt::format("{} was made outside the arena. Start states as spawn(fn, args...), "
                           "go(fn, args...) or push(fn, args...), or make them inside a state or "
                           "Rewind::make",
                           describe(*foreign, "a Resumable"));
    }
    if (scheduler.ownership.loose_frames > 0) {
        const auto named =
            std::ranges::find_if(scheduler.ownership.named_loose_frames, std::identity{});
        return fmt::format(
            "{} was made in the arena but is lent out: it is kept outside it, runs on "
            "another scheduler, or is older than the Rewind. Start it on this "
            "scheduler, destroy it, or keep it in an object from Rewind::make",
            describe(named == scheduler.ownership.named_loose_frames.end() ? nullptr : *named,
                     "a State or Task"));
    }
    return {};
}

std::string handle_problem(const SchedulerData& scheduler) {
    const auto& counts = scheduler.ownership.loose_handles;
    // A loose owner is the likely cause of a loose hold or permit, so the search begins with those.
    const auto first_owner = counts.begin() + static_cast<std::ptrdiff_t>(ValueKind::machine);
    auto loose = std::find_if(first_owner, counts.end(), std::identity{});
    if (loose == counts.end())
        loose = std::ranges::find_if(counts, std::identity{});
    if (loose == counts.end())
        return {};

    const MachineData* machine = scheduler.slots.find([&](const MachineData& each) {
        return counts[static_cast<std::size_t>(ValueKind::machine)] > 0 && !each.detached &&
               !each.handle_in_arena;
    });
    return fmt::format("{} is kept outside the arena, or is older than the Rewind. Keep it in an "
                       "object from Rewind::make{}",
                       machine ? fmt::format("the Machine '{}'", name_of(*machine))
                               : handle_name(static_cast<ValueKind>(loose - counts.begin())),
                       machine ? ", or detach it" : "");
}

bool lies_in_kept(const void* place, const KeepAlive* kept) noexcept {
    while (kept && !lies_in(place, {kept, kept->size}))
        kept = kept->next;
    return kept != nullptr;
}

/// Describes the object in the arena that contains the address `place`, for an error message.
std::string describe_holder(const SchedulerData& scheduler, const void* place) {
    const Frame* frame = find_frame(scheduler, [place](Frame& each) {
        return lies_in(place, storage_of(each)) || lies_in_kept(place, each.kept);
    });
    if (frame)
        return "a local, parameter or capture of " + describe(frame, {});
    if (lies_in_kept(place, scheduler.rewind->made))
        return "an object from Rewind::make";
    for (const Event* event = scheduler.events.first; event; event = event->next) {
        if (lies_in(place, {event, event->size}))
            return "a queued event";
    }
    return "something in the arena";
}

std::string heap_problem(SchedulerData& scheduler) {
    if (!heap_check())
        return {};
    // Kept between calls, so that a snapshot that reuses its memory allocates nothing.
    thread_local std::vector<std::span<const std::byte>> parts;
    parts.clear();
    scheduler.for_each_part([](std::span<const std::byte> part) { parts.push_back(part); });

    scheduler.expose();
    const std::optional<HeapClaim> claim = heap_check()->find_claim(parts);
    scheduler.guard();
    if (!claim)
        return {};
    return fmt::format("{} owns {} bytes on the heap{}, which a restore would free twice. Use a "
                       "fixed array, a std::string_view or a std::pmr container on "
                       "Rewind::resource(), and give a copy of such a container the resource too",
                       describe_holder(scheduler, claim->pointer), claim->size,
                       claim->site.state.empty() ? "" : ", allocated in " + describe(claim->site));
}

std::string visitor_problem(const SchedulerData& scheduler, const Census* at_snapshot) {
    static constexpr auto by_kind = std::to_array<std::string_view>(
        {"a Watch", "another Scheduler", "another Rewind", "an Inspector",
         "a Machine, Signal or other part of another scheduler", "a Trace", "a Simulation",
         "a Snapshot", "a Bindings"});
    static_assert(by_kind.size() == visitor_kinds);
    if (const auto kind = find_unsafe_visitor(scheduler)) {
        return fmt::format(
            "{} stands in the arena, but owns memory on the heap, which a restore would "
            "free twice. Keep it outside the arena",
            by_kind[static_cast<std::size_t>(*kind)]);
    }
    if (const auto kind =
            at_snapshot ? find_changed_visitor(scheduler, *at_snapshot) : std::nullopt) {
        return fmt::format(
            "{} in the arena has been made, moved or destroyed since the snapshot, and "
            "what it owns is not rewound. Keep it outside the arena",
            by_kind[static_cast<std::size_t>(*kind)]);
    }
    return {};
}

std::string problem_of(SchedulerData& scheduler, const Census* at_snapshot) {
    if (scheduler.closed)
        return "the Scheduler has been destroyed. Destroy the Rewind before its Scheduler";
    if (scheduler.calls > 0 || current_arena == &scheduler) {
        return "it was called from a state's code, or from inside another call into the scheduler. "
               "Call it from the game loop, between ticks";
    }
    scheduler.collect();
    std::string problem = frame_problem(scheduler);
    if (problem.empty())
        problem = handle_problem(scheduler);
    if (problem.empty())
        problem = visitor_problem(scheduler, at_snapshot);
    return problem.empty() ? heap_problem(scheduler) : problem;
}

} // namespace

void refuse_unless_rewindable(SchedulerData& scheduler, std::string_view call,
                              const Census* at_snapshot) {
    if (const std::string problem = problem_of(scheduler, at_snapshot); !problem.empty())
        refuse(fmt::format("{} was refused: {}", call, problem));
}

} // namespace costate::detail
