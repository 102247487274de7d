#pragma once

#include "saves/catalogue.hpp"
#include "saves/data/game_data.hpp"
#include "schedule/recorder.hpp"

#include <costate/scheduler.hpp>

#include <cstdint>
#include <memory>
#include <unordered_set>
#include <vector>

namespace costate::detail {

/// Is told of each stretch of a recorded frame's body, in play and in a replay.
class BodyWatcher {
public:
    virtual void before_resume(Frame& frame) noexcept = 0;
    virtual void after_resume(Frame& frame) noexcept = 0;

protected:
    ~BodyWatcher() = default;
};

/// What is in a `Saves`.
class SavesData final : public Recorder {
public:
    SavesData(Scheduler& recorded, std::size_t most_waits) noexcept;

    void resume(Frame& frame) noexcept override;
    void note_scheduler_ended() noexcept override { scheduler = nullptr; }

    /// A state may destroy the `Saves`, so its data lasts until the last share is dropped.
    SavesData* share() noexcept {
        ++references_;
        return this;
    }
    friend void drop(SavesData& saves) noexcept {
        if (--saves.references_ == 0)
            delete &saves;
    }

    /// Null once that has been destroyed.
    SchedulerData* scheduler;
    std::size_t history_limit;
    Catalogue catalogue;
    /// Null if the game saves by hand.
    std::unique_ptr<GameData> game;
    bool allows_restarts = false;
    bool restores_held_keys = false;
    /// A save is to be loaded at once, in edited code. A timer there takes its new length, and
    /// keeps the time that it has spent.
    bool is_reloading = false;
    /// The old code can yet take that save, so a replay that throws is to fail the load.
    bool can_turn_back = false;
    std::unordered_set<const void*> ignored_stopwatches;
    /// Room for a copy of a frame.
    mutable std::vector<std::uintptr_t> frame_words;
    /// Words in frames that look like pointers to the heap, but that waits have left there.
    std::unordered_set<std::uintptr_t> left_by_waits;
    BodyWatcher* watcher = nullptr;

private:
    std::size_t references_ = 1;
};

} // namespace costate::detail
