#include "machine/frames.hpp"

#include "base/ends.hpp"
#include "machine/history.hpp"
#include "memory/strays.hpp"

#include <algorithm>

namespace costate::detail {
namespace {

void replace_named(Ownership& home, const Frame* old, const Frame* frame) noexcept {
    if (const auto place = std::ranges::find(home.named_loose_frames, old);
        place != home.named_loose_frames.end())
        *place = frame;
}

void set_held_in_arena(Ownership& home, Frame& frame, bool held) noexcept {
    if (held != frame.held_in_arena)
        held ? --home.loose_frames : ++home.loose_frames;
    frame.held_in_arena = held;
    replace_named(home, &frame, nullptr);
    if (!held)
        replace_named(home, nullptr, &frame);
}

void forget_loose_frame(Frame& frame) noexcept {
    Arena* home = home_of(frame);
    if (frame.is_stray && !frame.adopted)
        forget_stray(&frame);
    if (home && home == current_arena)
        set_held_in_arena(home->ownership, frame, true);
    else if (home)
        home->note_loose_frame_dropped();
}

} // namespace

constinit thread_local Frame* ending_frame = nullptr;

COSTATE_RARE void call_displaced(Frame& frame, int function) noexcept {
    using Function = void (*)(void*);
    static_cast<Function*>(handle_of(frame).address())[function](block_of(frame));
}

bool register_frame(Frame& frame) noexcept {
    Arena* home = current_arena;
    if (!home) [[unlikely]] {
        frame.on_heap = true;
        frame.tracked = true;
        return saves_in_process().load(std::memory_order_relaxed) > 0;
    }
    ++home->ownership.loose_frames;
    if (home->ownership.tracked || heap_map.is_in_use()) [[unlikely]] {
        frame.tracked = true;
        if (home->ownership.checked)
            tag_block(TagKind::frame, &frame, 0);
    }
    return home->ownership.recorded;
}

void track_holder(Frame& frame, const void* holder) noexcept {
    Arena* home = home_of(frame);
    if (home && home->ownership.tracked)
        set_held_in_arena(home->ownership, frame, home->contains(holder));
    const bool is_stray = !home || is_in_other_arena(holder, home);
    if (is_stray)
        note_stray(&frame, {StrayKind::frame, holder, &frame});
    else if (frame.is_stray)
        forget_stray(&frame);
    frame.is_stray = is_stray;
}

COSTATE_RARE void adopt_carefully(Arena& arena, Frame& frame) noexcept {
    if (frame.adopted)
        return;
    frame.adopted = true;
    Arena* home = home_of(frame);
    // Another scheduler's arena may be in use on another thread, so only a Rewind has it touched.
    if (frame.is_stray)
        forget_stray(&frame);
    if (home == &arena || (home && frame.tracked && home->ownership.tracked))
        set_held_in_arena(home->ownership, frame, home == &arena);
    if (home != &arena)
        ++arena.ownership.foreign_frames;
}

void drop(Frame& frame) noexcept {
    // An unstarted state may have another as a parameter, and so on.
    if (EndScope::postpones([](void* later) { drop(*static_cast<Frame*>(later)); }, &frame))
        return;
    const EndScope nested_ends;
    destroy_now(frame);
}

void destroy_now(Frame& frame) noexcept {
    if (!frame.held_in_arena)
        forget_loose_frame(frame);
    KeepAlive* kept = frame.kept;
    const FrameBeingDestroyed outer =
        std::exchange(frame_being_destroyed, {block_of(frame), frame.on_heap});
    destroy_coroutine(frame);
    frame_being_destroyed = outer;
    while (kept)
        delete std::exchange(kept, kept->next);
}

void pass_on_keep_alives(Frame& state, Frame& successor) noexcept {
    KeepAlive** tail = &successor.kept;
    while (*tail)
        tail = &(*tail)->next;
    for (KeepAlive** link = &state.kept; *link;) {
        if ((*link)->role != KeepAlive::Role::for_successors) {
            link = &(*link)->next;
            continue;
        }
        *tail = std::exchange(*link, (*link)->next);
        tail = &(*tail)->next;
        *tail = nullptr;
    }
}

} // namespace costate::detail
