#pragma once

// A past is the game's data as one stretch of a frame's body found it: the game's own, and that of
// the members that the frame can reach. A replay puts it back, so the stretch goes as it did.

#include "machine/history.hpp"
#include "memory/array.hpp"
#include "saves/data/game_data.hpp"

#include <array>
#include <cstdint>

namespace costate::detail {

/// How many calls of each kind a stretch has made.
using SkippedCounts = std::array<std::uint32_t, static_cast<std::size_t>(Skipped::count)>;

struct Stretch {
    /// Where it begins on the tape.
    std::uint32_t offset;
    /// Its first in `Pasts::entries`.
    std::uint32_t first_entry;
    /// A later stretch of any frame has a higher one.
    std::uint64_t stamp;
    SkippedCounts calls;
};

struct PastEntry {
    /// Shares of how a holder was. `before` may be null.
    Version* version;
    Version* before;
    bool is_present;
    bool was_present;
    /// If `nth` is not zero, it was so after that call of this kind, and `before` as that began.
    /// Otherwise it was so from the start of the stretch.
    Skipped call;
    std::uint32_t nth;
};

/// What a history has of the game's data.
struct Pasts final : KeepAlive {
    explicit Pasts(SchedulerData& running) noexcept
        : KeepAlive(Role::history, sizeof(Pasts)), scheduler(running) {
        scheduler.retain();
    }
    ~Pasts() override;

    /// Forgets what belongs to the tape from `offset` on.
    void cut_from(std::size_t offset) noexcept;

    /// A share of a holder that the tape refers to.
    struct Mention {
        std::uint32_t offset;
        Holder* holder;
    };

    SchedulerData& scheduler;
    Array<Stretch> stretches;
    Array<PastEntry> entries;
    Array<Mention> mentions;
    /// Shares of the members that the frame may have pointers to, by id, and of the rosters that it
    /// may have an iterator of.
    Array<Holder*> reached;
    Array<RosterData*> looped;
};

inline Pasts* pasts_of(const History& history) noexcept {
    return static_cast<Pasts*>(history.pasts.get());
}

/// Notes the pasts of a frame while its body runs.
class PastRecorder {
public:
    PastRecorder(GameData& game, History& history) noexcept : game_(game), history_(history) {}

    /// A frame that is starting may reach what its parent can, through its arguments.
    void inherit(Frame& frame);

    /// With `has_past` false, it only follows what the frame reaches.
    void begin_stretch(bool has_past);
    void end_stretch() noexcept { is_noting_ = is_running_ = false; }

    /// `is_new` says that this stretch has added it.
    void reach(Holder& holder, bool is_new = false);
    void loop(RosterData& roster);
    /// The tape is about to refer to it.
    void mention(Holder& holder);

    void begin_skipped(Skipped call, bool may_run);
    void end_skipped();

private:
    Pasts& pasts();
    /// Returns whether it was not among those reached.
    bool add_reached(Holder& holder);
    void note_start(Holder& holder, bool is_present);
    void note_change(const Touch& touch);
    void add_entry(PastEntry entry);

    GameData& game_;
    History& history_;
    bool is_running_ = false;
    /// The stretch that is running is the last of `stretches`.
    bool is_noting_ = false;

    // The skipped call that is under way, if it may run other code.
    bool is_in_call_ = false;
    Skipped call_{};
    std::size_t first_touch_ = 0;
    std::size_t calls_before_ = 0;
};

} // namespace costate::detail
