#include "rewind/refusals.hpp"

#include "machine/frames.hpp"
#include "machine/qualified_names.hpp"
#include "machine/tree.hpp"
#include "memory/strays.hpp"
#include "objects/kinds.hpp"

#include <fmt/format.h>

#include <functional>
#include <string>

namespace costate::detail {
namespace {

/// Finds a frame that `matches`, in any machine. Frozen frames are searched too.
template <class Predicate>
Frame* find_any_frame(const SchedulerData& scheduler, Predicate matches) {
    Frame* found = nullptr;
    scheduler.slots.find([&](const MachineData& machine) {
        for_each_root(machine,
                      [&](Frame& root) { found = found ? found : find_frame(&root, matches); });
        return found != nullptr;
    });
    return found;
}

std::string describe(const Frame* frame, std::string_view otherwise) {
    return frame
               ? describe(Site{plain_name(frame->function), frame->source.file_name(), frame->line})
               : std::string{otherwise};
}

std::string made_outside(std::string_view what) {
    return fmt::format("{} was made outside the arena. Start states as spawn(fn, args...), "
                       "go(fn, args...) or push(fn, args...), or make them inside a state or "
                       "Rewind::make",
                       what);
}

std::string kept_inside(std::string_view what) {
    return fmt::format("{} is in the arena, but what it owns on the heap is not rewound. Keep it "
                       "outside the arena",
                       what);
}

std::string stray_problem(const Stray& stray) {
    switch (stray.kind) {
    case StrayKind::frame:
        return made_outside(describe(stray.frame, {}));
    case StrayKind::heap_handle:
        return made_outside("a Resumable or a wait");
    case StrayKind::handle:
        return kept_inside("a Machine, Signal, wait or other part of another scheduler");
    case StrayKind::watch:
        return kept_inside("a Watch, or a Trace or Simulation that has one,");
    case StrayKind::scheduler:
        return kept_inside("another Scheduler");
    case StrayKind::rewind:
        return kept_inside("another Rewind");
    }
    return {};
}

std::string frame_problem(const SchedulerData& scheduler) {
    if (scheduler.ownership.foreign_frames > 0)
        return made_outside(describe(find_any_frame(scheduler, is_foreign), "a Resumable"));
    if (const std::optional<Stray> stray = find_stray(scheduler))
        return stray_problem(*stray);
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

/// The frame that awaits the branches in `block`, or that keeps it alive.
const Frame* find_keeper(const SchedulerData& scheduler, const Tag& block) {
    const auto is_waiting_in_block = [&](Node& node) { return block.covers(&node); };
    const Frame* keeper = nullptr;
    scheduler.slots.find([&](const MachineData& machine) {
        for_each_root(machine, [&](Frame& root) {
            if (Node* branch = find_node(&root, is_waiting_in_block))
                keeper = &frame_at(*branch);
        });
        return keeper != nullptr;
    });
    return keeper ? keeper : find_any_frame(scheduler, [&](const Frame& frame) {
        const KeepAlive* kept = frame.kept;
        while (kept && !block.covers(kept))
            kept = kept->next;
        return kept != nullptr;
    });
}

/// What in the arena holds the pointer of `claim`.
std::string describe_holder(const SchedulerData& scheduler, const HeapClaim& claim) {
    const Tag* tag = claim.holder;
    if (!tag)
        return "something in the arena";
    const std::string type =
        tag->type ? fmt::format(" of the type {}", template_argument(tag->type())) : "";
    switch (tag->kind) {
    case TagKind::object:
        return fmt::format("an object{}, at its byte {},", type,
                           number_of(claim.place) - number_of(tag->address));
    case TagKind::event:
        return fmt::format("a value{} in a Signal, Mailbox or Property", type);
    case TagKind::container:
        return "an element of a std::pmr container";
    default:
        const Frame* frame =
            tag->kind == TagKind::frame ? &frame_of(*tag) : find_keeper(scheduler, *tag);
        return "a local, parameter or capture of " + describe(frame, "a state");
    }
}

std::string heap_problem(const SchedulerData& scheduler, HeapCheck& check) {
    if (!heap_map.is_complete() || scheduler.ownership.lacks_tags)
        return "memory has run out, so the heap check cannot tell what the arena owns";
    const std::optional<HeapClaim> claim = check.find_claim();
    if (!claim)
        return {};
    return fmt::format(
        "{} {} {} bytes on the heap, which a restore would not rewind, and could free twice. Use a "
        "fixed array, a std::string_view or a std::pmr container on Rewind::resource(), and give a "
        "copy of such a container the resource too. If it is a plain pointer, or what is left of a "
        "local that has ended, move that code into a plain function, or call rewind.allow(x) with "
        "the object that it points to or the variable that holds it",
        describe_holder(scheduler, *claim), claim->has_owner_layout ? "owns" : "may own",
        claim->size);
}

std::string problem_of(SchedulerData& scheduler, HeapCheck* check) {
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
    return problem.empty() && check ? heap_problem(scheduler, *check) : problem;
}

} // namespace

void refuse_unless_rewindable(SchedulerData& scheduler, HeapCheck* check, std::string_view call) {
    if (const std::string problem = problem_of(scheduler, check); !problem.empty())
        refuse(fmt::format("{} was refused: {}", call, problem));
}

} // namespace costate::detail
