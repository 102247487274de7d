#include "machine/frames.hpp"

#include "memory/strays.hpp"

#include <algorithm>

namespace costate::detail {
namespace {

void replace_named(Arena& home, const Frame* old, const Frame* frame) noexcept {
    if (const auto place = std::ranges::find(home.named_loose_frames, old);
        place != home.named_loose_frames.end())
        *place = frame;
}

void set_held_in_arena(Arena& home, Frame& frame, bool held) noexcept {
    if (held != frame.held_in_arena)
        held ? --home.loose_frames : ++home.loose_frames;
    frame.held_in_arena = held;
    replace_named(home, &frame, nullptr);
    if (!held)
        replace_named(home, nullptr, &frame);
}

} // namespace

void call_displaced(Frame& frame, int function) noexcept {
    using Function = void (*)(void*);
    static_cast<Function*>(handle_of(frame).address())[function](block_of(frame));
}

void register_frame(Frame& frame, const void* holder) noexcept {
    Arena* home = current_arena;
    if (!home) [[unlikely]] {
        frame.tracked = true;
        return note_stray(&frame, &frame, holder);
    }
    ++home->loose_frames;
    if (home->tracks) [[unlikely]] {
        frame.tracked = true;
        set_held_in_arena(*home, frame, home->contains(holder));
    }
}

void track_holder(Frame& frame, const void* holder) noexcept {
    if (Arena* home = Arena::of(block_of(frame)))
        set_held_in_arena(*home, frame, home->contains(holder));
    else
        note_stray(&frame, &frame, holder);
}

void adopt_carefully(SchedulerData& scheduler, Frame& frame) noexcept {
    Arena* home = Arena::of(block_of(frame));
    if (home)
        set_held_in_arena(*home, frame, home == &scheduler);
    else
        note_stray(&frame, &frame, nullptr);
    if (home != &scheduler)
        ++scheduler.foreign_frames;
}

void drop(Frame& frame) noexcept {
    if (!frame.held_in_arena) [[unlikely]] {
        if (Arena* home = Arena::of(block_of(frame)))
            set_held_in_arena(*home, frame, true);
        else if (!frame.adopted)
            note_stray(&frame, &frame, nullptr);
    }
    KeepAlive* kept = frame.kept();
    if (frame.header_offset == 0) [[likely]]
        handle_of(frame).destroy();
    else
        call_displaced(frame, 1);
    while (kept)
        delete std::exchange(kept, kept->next);
}

void pass_on_keep_alives(Frame& state, Frame& successor) noexcept {
    KeepAlive* staying = state.kept();
    KeepAlive* going = successor.kept();
    KeepAlive** tail = &going;
    while (*tail)
        tail = &(*tail)->next;
    for (KeepAlive** link = &staying; *link;) {
        if ((*link)->role != KeepAlive::Role::for_successors) {
            link = &(*link)->next;
            continue;
        }
        *tail = std::exchange(*link, (*link)->next);
        tail = &(*tail)->next;
        *tail = nullptr;
    }
    state.set_kept(staying);
    if (going)
        successor.set_kept(going);
}

} // namespace costate::detail
