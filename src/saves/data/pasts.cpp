#include "saves/data/pasts.hpp"

#include "machine/tree.hpp"
#include "saves/record/tape_format.hpp"

#include <costate/on_exit.hpp>

#include <algorithm>

namespace costate::detail {
namespace {

/// Whether a parameter could bring a pointer to a member that its own value does not show.
bool may_hide_pointer(const GameData& game, Frame& frame, std::size_t index) noexcept {
    const History& history = history_of(frame);
    const ValueKind kind = history.parameters[index]->kind;
    const void* address = parameter_address(history, index);
    return (kind == ValueKind::other || kind == ValueKind::pointer || kind == ValueKind::saved ||
            kind == ValueKind::optional) &&
           (lies_in(address, storage_of(frame)) ||
            (!game.contains(address) && !game.holder_at(address)));
}

} // namespace

Pasts::~Pasts() {
    // The frame's exit actions have just run, perhaps for a call that a replay skips.
    const Recorder* recorder = scheduler.hooks ? scheduler.hooks->recorder : nullptr;
    auto* game = recorder ? static_cast<GameData*>(recorder->rosters) : nullptr;
    for (Holder* holder : reached) {
        const auto touch = [&] {
            Owned<Version> before{holder->latest ? holder->latest->share() : nullptr};
            game->touched.push_back(
                {Owned{holder->share()}, std::move(before), holder->is_present()});
        };
        if (game && game->skipped_calls > 0 && !attempt(touch, [] {}))
            game->has_lost_touch = true;
        holder->release();
    }
    for (RosterData* roster : looped)
        drop(*roster);
    cut_from(0);
    stretches.reset();
    entries.reset();
    mentions.reset();
    reached.reset();
    looped.reset();
    scheduler.release();
}

void Pasts::cut_from(std::size_t offset) noexcept {
    std::size_t entry_count = entries.size();
    for (; !stretches.empty() && stretches.back().offset >= offset; stretches.pop_back())
        entry_count = stretches.back().first_entry;
    for (; entries.size() > entry_count; entries.pop_back()) {
        drop(*entries.back().version);
        if (entries.back().before)
            drop(*entries.back().before);
    }
    for (; !mentions.empty() && mentions.back().offset >= offset; mentions.pop_back())
        mentions.back().holder->release();
}

Pasts& PastRecorder::pasts() {
    if (!history_.pasts.get())
        history_.pasts.reset(new Pasts{game_.scheduler});
    return *pasts_of(history_);
}

void PastRecorder::inherit(Frame& frame) {
    bool may_hide = frame.borrows->has_unseen_closure;
    for (std::size_t index = 0; !may_hide && history_.parameters[index]; ++index)
        may_hide = may_hide_pointer(game_, frame, index);
    const Frame* parent = may_hide && frame.parent ? &frame_at(*frame.parent) : nullptr;
    const Pasts* theirs = parent && parent->recorded ? pasts_of(history_of(*parent)) : nullptr;
    if (!theirs)
        return;
    for (Holder* holder : theirs->reached)
        reach(*holder);
    for (RosterData* roster : theirs->looped)
        loop(*roster);
}

void PastRecorder::begin_stretch(bool has_past) {
    if (game_.is_closed())
        return;
    Holder& root = game_.root();
    Pasts& own = pasts();
    const auto has_gone = [](Holder* holder) {
        const bool is_gone = !holder->object;
        if (is_gone)
            holder->release();
        return is_gone;
    };
    own.reached.resize(static_cast<std::size_t>(
        std::remove_if(own.reached.begin(), own.reached.end(), has_gone) - own.reached.begin()));
    for (const RosterData* roster : own.looped) {
        for (const RosterEntry& entry : std::span{roster->entries, roster->entry_count}) {
            if (entry.member && roster->identity.links.place)
                add_reached(game_.follow(header_before(entry.member)));
        }
    }

    if (has_past && history_.flaw == Flaw::none) {
        own.stretches.push_back(game_.scheduler, {static_cast<std::uint32_t>(history_.tape.size()),
                                                  static_cast<std::uint32_t>(own.entries.size()),
                                                  ++game_.scheduler.last_serial,
                                                  {}});
        is_noting_ = true;
    }
    is_running_ = true;
    note_start(root, true);
    for (Holder* holder : own.reached)
        note_start(*holder, holder->is_present());
}

bool PastRecorder::add_reached(Holder& holder) {
    Array<Holder*>& reached = pasts().reached;
    const auto place =
        std::ranges::lower_bound(reached, holder.id, {}, &Holder::id) - reached.begin();
    if (reached.begin() + place != reached.end() && reached.begin()[place] == &holder)
        return false;
    reached.push_back(game_.scheduler, &holder);
    holder.share();
    std::rotate(reached.begin() + place, reached.end() - 1, reached.end());
    return true;
}

// The stretch has not seen it before, so a replay may have it like this from the start.
void PastRecorder::reach(Holder& holder, bool is_new) {
    if (!game_.is_closed() && add_reached(holder) && is_running_)
        note_start(holder, !is_new && holder.is_present());
}

void PastRecorder::loop(RosterData& roster) {
    Array<RosterData*>& looped = pasts().looped;
    if (std::ranges::count(looped, &roster) > 0)
        return;
    looped.push_back(game_.scheduler, &roster);
    ++roster.references;
    for (const RosterEntry& entry : std::span{roster.entries, roster.entry_count}) {
        if (entry.member)
            reach(game_.follow(header_before(entry.member)));
    }
}

void PastRecorder::mention(Holder& holder) {
    pasts().mentions.push_back(game_.scheduler,
                               {static_cast<std::uint32_t>(history_.tape.size()), &holder});
    holder.share();
    reach(holder);
}

void PastRecorder::note_start(Holder& holder, bool is_present) {
    if (!holder.object)
        return;
    game_.touch(holder);
    // A replay also reaches members that had gone, or were yet to come.
    if (is_noting_ && (!game_.replay || holder.is_recalled))
        add_entry({&game_.refresh(holder), nullptr, is_present, false, {}, 0});
}

void PastRecorder::add_entry(PastEntry entry) {
    pasts().entries.push_back(game_.scheduler, entry);
    entry.version->share();
    if (entry.before)
        entry.before->share();
}

void PastRecorder::begin_skipped(Skipped call, bool may_run) {
    if (!is_noting_ || game_.is_closed())
        return;
    ++pasts().stretches.back().calls[static_cast<std::size_t>(call)];
    // In a replay the call does nothing, but its past may be put back.
    is_in_call_ = may_run || game_.replay;
    if (!is_in_call_)
        return;
    call_ = call;
    first_touch_ = game_.touched.size();
    calls_before_ = game_.scheduler.calls_so_far;
    ++game_.skipped_calls;
    game_.touch(game_.root());
    // States tell what they touch, but the functions of waits do not.
    if (call >= Skipped::resume) {
        for (Holder* holder : pasts().reached)
            game_.touch(*holder);
    }
}

void PastRecorder::end_skipped() {
    if (!std::exchange(is_in_call_, false))
        return;
    const auto finish = on_exit([this] {
        if (--game_.skipped_calls == 0) {
            game_.touched.clear();
            game_.has_lost_touch = false;
        }
    });
    const bool has_run = game_.scheduler.calls_so_far != calls_before_ || call_ == Skipped::add ||
                         call_ == Skipped::callback || game_.replay;
    if (game_.has_lost_touch)
        raise_out_of_memory();
    if (!has_run || game_.is_closed())
        return;
    // Only the first touch of each has how it was before the call.
    std::vector<const Touch*> touches;
    for (const Touch& touch : std::span{game_.touched}.subspan(first_touch_))
        touches.push_back(&touch);
    const auto id_of = [](const Touch* touch) { return touch->holder->id; };
    std::ranges::sort(touches, {},
                      [&](const Touch* touch) { return std::pair{id_of(touch), touch}; });
    touches.erase(std::unique(touches.begin(), touches.end(),
                              [&](const Touch* a, const Touch* b) { return id_of(a) == id_of(b); }),
                  touches.end());
    for (const Touch* touch : touches)
        note_change(*touch);
}

void PastRecorder::note_change(const Touch& touch) {
    Holder& holder = *touch.holder;
    Pasts& own = pasts();
    if (!holder.object)
        return;
    const bool is_new = std::ranges::count(own.looped, holder.roster) > 0 && add_reached(holder);
    if (holder.roster && !std::ranges::binary_search(own.reached, holder.id, {}, &Holder::id))
        return;
    Version& version = game_.refresh(holder);
    if (is_new || &version != touch.version.get() || holder.is_present() != touch.was_present) {
        add_entry({&version, is_new ? nullptr : touch.version.get(), holder.is_present(),
                   touch.was_present, call_,
                   own.stretches.back().calls[static_cast<std::size_t>(call_)]});
    }
}

} // namespace costate::detail
