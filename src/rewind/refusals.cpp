#include "rewind/refusals.hpp"

#include "machine/frames.hpp"
#include "machine/tree.hpp"
#include "memory/strays.hpp"
#include "schedule/heap_check.hpp"

#include <fmt/format.h>

#include <functional>
#include <string>
#include <vector>

namespace costate::detail {
namespace {

template <class Predicate>
const Record* find_machine(const Core& core, Predicate matches) {
    for (std::size_t slot = 0; slot < core.slots.size(); ++slot) {
        if (const Record* record = core.slots[slot]; record && matches(*record))
            return record;
    }
    return nullptr;
}

/// Any frame of any machine that `matches`, frozen ones too.
template <class Predicate>
Frame* find_frame(const Core& core, Predicate matches) {
    Node* found = nullptr;
    find_machine(core, [&](const Record& record) {
        for_each_root(record, [&](Frame& root) {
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
    return frame ? describe(Site{plain_name(frame->function), frame->file, frame->line})
                 : std::string{otherwise};
}

std::string frame_problem(const Core& core) {
    const std::optional<const Frame*> foreign =
        core.foreign_frames > 0 ? find_frame(core, is_foreign) : find_stray(core);
    if (foreign) {
        return fmt::format("{} was made outside the arena. Start states as spawn(fn, args...), "
                           "go(fn, args...) or push(fn, args...), or make them inside a state or "
                           "Rewind::make",
                           describe(*foreign, "a Resumable"));
    }
    if (core.loose_frames > 0) {
        const auto named = std::ranges::find_if(core.named_loose_frames, std::identity{});
        return fmt::format(
            "{} was made in the arena but is lent out: it is kept outside it, runs on "
            "another scheduler, or is older than the Rewind. Start it on this "
            "scheduler, destroy it, or keep it in an object from Rewind::make",
            describe(named == core.named_loose_frames.end() ? nullptr : *named, "a State or Task"));
    }
    return {};
}

std::string handle_problem(const Core& core) {
    static constexpr std::array<std::string_view, 6> by_kind{
        "a Machine", "a Signal", "an Input", "a Hold", "a Stopwatch", "a Resumable"};
    const auto loose = std::ranges::find_if(core.loose_handles, std::identity{});
    if (loose == core.loose_handles.end())
        return {};

    const auto kind = static_cast<std::size_t>(loose - core.loose_handles.begin());
    const Record* machine = find_machine(core, [&](const Record& record) {
        return kind == static_cast<std::size_t>(HandleKind::machine) && !record.detached &&
               !record.handle_in_arena;
    });
    return fmt::format("{} is kept outside the arena, or is older than the Rewind. Keep it in an "
                       "object from Rewind::make{}",
                       machine ? fmt::format("the Machine '{}'", name_of(*machine))
                               : std::string{by_kind[kind]},
                       machine ? ", or detach it" : "");
}

bool lies_in_kept(const void* place, const Kept* kept) noexcept {
    while (kept && !lies_in(place, {kept, kept->size}))
        kept = kept->next;
    return kept != nullptr;
}

/// What in the arena has `place` in it.
std::string describe_holder(const Core& core, const void* place) {
    const Frame* frame = find_frame(core, [place](Frame& each) {
        return lies_in(place, storage_of(each)) || lies_in_kept(place, each.kept());
    });
    if (frame)
        return "a local, parameter or capture of " + describe(frame, {});
    if (lies_in_kept(place, core.made))
        return "an object from Rewind::make";
    for (const Event* event = core.events.first; event; event = event->next) {
        if (lies_in(place, {event, event->size}))
            return "a queued event";
    }
    return "something in the arena";
}

std::string heap_problem(Core& core) {
    if (!heap_check())
        return {};
    // Kept between calls, so that a warm snapshot allocates nothing here either.
    thread_local std::vector<std::span<const std::byte>> parts;
    parts.clear();
    for (const Arena::Chunk& chunk : core.chunks_in_use())
        parts.emplace_back(chunk.bytes, Arena::used(chunk.bytes));

    core.expose();
    const std::optional<HeapClaim> claim = heap_check()->find_claim(parts);
    core.guard();
    if (!claim)
        return {};
    return fmt::format("{} owns {} bytes on the heap{}, which a restore would free twice. Use a "
                       "fixed array, a std::string_view or a std::pmr container on "
                       "Rewind::resource(), and give a copy of such a container the resource too",
                       describe_holder(core, claim->pointer), claim->size,
                       claim->site.state.empty() ? "" : ", allocated in " + describe(claim->site));
}

std::string problem_of(Core& core) {
    if (core.closed)
        return "the Scheduler has been destroyed. Destroy the Rewind before its Scheduler";
    if (core.entries > 0 || current_arena == &core) {
        return "it was called from a state's code, or from inside another call into the scheduler. "
               "Call it from the game loop, between ticks";
    }
    std::string problem = frame_problem(core);
    if (problem.empty())
        problem = handle_problem(core);
    return problem.empty() ? heap_problem(core) : problem;
}

} // namespace

void refuse_unless_rewindable(Core& core, std::string_view call) {
    if (const std::string problem = problem_of(core); !problem.empty())
        refuse(fmt::format("{} was refused: {}", call, problem));
}

} // namespace costate::detail
