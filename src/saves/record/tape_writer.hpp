#pragma once

#include "saves/catalogue.hpp"
#include "saves/record/tape_format.hpp"
#include "schedule/scheduler_data.hpp"

namespace costate::detail {

/// Puts values on a tape. One that cannot be saved is noted as such, for a save to report.
class TapeWriter {
public:
    TapeWriter(SchedulerData& scheduler, const Catalogue& catalogue, Tape& tape) noexcept
        : scheduler_(scheduler), catalogue_(catalogue), tape_(tape) {}

    void put_value(const ValueType& type, const void* value);
    /// A value for each parameter of a recorded frame that has not started.
    void put_arguments(Frame& frame);
    /// A list of the frame's `Saved` locals, oldest first.
    void put_saved_locals(const History& history);
    /// How a wait has ended: for a race, a list of the winner and its result; for an `all`, a list
    /// of its branches' results; and else its value or null. `results` may be null.
    void put_result(const Wait& wait, const ResultType* results);

private:
    void put_bytes(ValueTag tag, std::string_view bytes);
    void put_listed(const ValueType& type, const void* value);
    void put_library_value(const ValueType& type, const void* value);

    SchedulerData& scheduler_;
    const Catalogue& catalogue_;
    Tape& tape_;
};

/// The results of a branch or a trigger, or null.
inline const ResultType* results_of_part(const ResultType* results, std::size_t index) noexcept {
    return results ? results->parts[results->part_count == 1 ? 0 : index] : nullptr;
}

} // namespace costate::detail
