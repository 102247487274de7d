#pragma once

// Writes histories as frames run.

#include "saves/catalogue.hpp"
#include "saves/record/tape_writer.hpp"
#include "schedule/recorder.hpp"

#include <cstddef>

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
    SavesData(SchedulerData& recorded, std::size_t most_waits) noexcept;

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
    BodyWatcher* watcher = nullptr;

private:
    std::size_t references_ = 1;
};

/// Runs a frame's body from one wait to the next, and notes what it does.
class Recording : public RecordedBody {
public:
    /// Beside its waits, a history has at most this many answers for each wait that it may have.
    static constexpr std::size_t answers_per_wait = 100;

    Recording(SavesData& saves, Frame& resumed) noexcept
        : RecordedBody(*saves.scheduler, resumed), saves_(saves), history_(history_of(resumed)) {}
    Recording(const Recording&) = delete;
    Recording& operator=(const Recording&) = delete;
    virtual ~Recording() = default;

    void resume() noexcept;

    Boxed recall(Query, const Subject&, const ValueType&) override { return Boxed{}; }
    MachineData* recall_machine() noexcept override { return nullptr; }
    [[nodiscard]] MachineData* find_machine(std::uint64_t) const noexcept override {
        return nullptr;
    }
    void recall_value(Channel&, Event&) override {}

    void note(Query query, const Subject& subject, const ValueType& type,
              const void* answer) noexcept override;
    void note_made(ValueKind kind, void* object, void* handle) noexcept override;
    void checkpoint(std::source_location call) noexcept override;

private:
    /// Calls `write(writer)` to add one entry, unless the history has stopped.
    template <class Write>
    void add_entry(Write write) noexcept;
    void note_start() noexcept;
    void note_result() noexcept;
    void note_wait() noexcept;
    void count_answer() noexcept;

    SavesData& saves_;
    History& history_;
};

} // namespace costate::detail
