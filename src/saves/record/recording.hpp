#pragma once

// Writes histories as frames run.

#include "saves/data/pasts.hpp"
#include "saves/record/tape_writer.hpp"
#include "saves/saves_data.hpp"
#include "schedule/recorder.hpp"

#include <cstddef>
#include <optional>

namespace costate::detail {

/// Runs a frame's body from one wait to the next, and notes what it does.
class Recording : public RecordedBody {
public:
    /// Beside its waits, a history has at most this many answers for each wait that it may have.
    static constexpr std::size_t answers_per_wait = 100;

    Recording(SavesData& saves, Frame& resumed) noexcept;
    Recording(const Recording&) = delete;
    Recording& operator=(const Recording&) = delete;
    virtual ~Recording() = default;

    void resume() noexcept;

    Boxed recall(Query, const Subject&, const ValueType&) override { return Boxed{}; }
    MachineData* recall_machine(void*) noexcept override { return nullptr; }
    [[nodiscard]] MachineData* find_machine(std::uint64_t) const noexcept override {
        return nullptr;
    }
    void recall_value(Channel&, Event&) override {}
    Boxed recall_local(SavedLocal&, const void*) override { return Boxed{}; }

    void note(Query query, const Subject& subject, const ValueType& type,
              const void* answer) noexcept override;
    void note_made(ValueKind kind, void* object, void* handle) noexcept override;
    void note_local(const SavedLocal& local) noexcept override;
    void checkpoint(std::source_location call) noexcept override;
    void begin_skipped(Skipped call, bool may_run) noexcept override;
    void end_skipped() noexcept override;

    /// Calls `note(past_recorder)`, if the `Saves` knows the game's fields.
    template <std::invocable<PastRecorder&> Note>
    void with_pasts(Note note) noexcept {
        if (pasts_)
            attempt([&] { note(*pasts_); }, [this] { set_flaw(Flaw::out_of_memory); });
    }

protected:
    /// False for a stretch of a save that has no past for it.
    bool has_past = true;

private:
    /// Calls `write(writer)` to add one entry, unless the history has stopped.
    template <class Write>
    void add_entry(Write write) noexcept;
    void note_start() noexcept;
    void note_result() noexcept;
    void note_wait() noexcept;
    void count_answer() noexcept;
    void set_flaw(Flaw flaw) noexcept;
    void note_arrival();
    void begin_stretch() noexcept;

    /// How many exceptions were on their way as the latest skipped call began.
    int exceptions_before_ = 0;
    SavesData& saves_;
    History& history_;
    std::optional<PastRecorder> pasts_;
};

} // namespace costate::detail
