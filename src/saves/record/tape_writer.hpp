#pragma once

#include "saves/data/pasts.hpp"
#include "saves/record/tape_format.hpp"
#include "saves/saves_data.hpp"
#include "schedule/scheduler_data.hpp"

namespace costate::detail {

/// Puts values on a tape. One that cannot be saved is noted as such, for a save to report.
class TapeWriter {
public:
    /// `pasts` is told of the members that the values refer to. It may be null.
    TapeWriter(const SavesData& saves, Tape& tape, PastRecorder* pasts = nullptr) noexcept
        : saves_(saves), scheduler_(*saves.scheduler), tape_(tape), pasts_(pasts) {}

    void put_value(const ValueType& type, const void* value);
    /// A value for each parameter of a recorded frame that has not started.
    void put_arguments(Frame& frame);
    /// A list of the frame's `Saved` locals, oldest first.
    void put_saved_locals(const History& history);

    // For a history's own tape: a long value that is there already is only referred to.
    void put_local(const SavedLocal& local);
    void put_changed_locals(const History& history);
    /// How a wait has ended: for a race, a list of the winner and its result; for an `all`, a list
    /// of its branches' results; and else its value or null. `results` may be null.
    void put_result(const Wait& wait, const ResultType* results);

private:
    void put_bytes(ValueTag tag, std::string_view bytes);
    void put_listed(const ValueType& type, const void* value);
    void put_library_value(const ValueType& type, const void* value);

    void put_reference(const void* address, const ValueType& type);
    template <std::invocable<const SavedLocal&> Put>
    void put_each_local(const History& history, Put put);

    const SavesData& saves_;
    SchedulerData& scheduler_;
    Tape& tape_;
    PastRecorder* pasts_;
    /// How many unstarted states the value that is being put is an argument of.
    int nesting_ = 0;
};

/// The results of a branch or a trigger, or null.
inline const ResultType* results_of_part(const ResultType* results, std::size_t index) noexcept {
    return results ? results->parts[results->part_count == 1 ? 0 : index] : nullptr;
}

} // namespace costate::detail
