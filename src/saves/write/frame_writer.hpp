#pragma once

#include "saves/write/value_writer.hpp"

#include <cstddef>
#include <vector>

namespace costate::detail {

/// Turns a frame, its history and all below it into JSON.
class FrameWriter {
public:
    FrameWriter(const SavesData& saves, const NameTable& names, SaveIndex& index,
                std::vector<SaveProblem>& problems) noexcept
        : scheduler_(*saves.scheduler), index_(index), values_(saves, names, &index),
          plain_values_(saves, names, nullptr), problems_(problems) {}

    /// `machine` may be null. `is_remade` says that a replay of another frame makes this one, so
    /// that it need not be listed. Refuses a frame that no load could make.
    Json write(const MachineData* machine, Frame& frame, bool is_remade);

private:
    Json write_frame(Frame& frame, bool is_remade);
    void write_function(Frame& frame, bool is_remade, Json::object_t& json);
    Flaw write_history(Frame& frame, Json::array_t& steps);
    Json write_answer(TapeReader& tape);
    Json write_wait(Wait& wait, const ResultType* results);
    Json write_leaf(Wait& leaf) const;
    /// Writes a value of the frame's own, and notes in `failure_` if it cannot be saved.
    template <class Write>
    Json own_value(Write write_value);

    SchedulerData& scheduler_;
    SaveIndex& index_;
    ValueWriter values_;
    ValueWriter plain_values_;
    std::vector<SaveProblem>& problems_;
    const MachineData* machine_ = nullptr;
    std::size_t depth_ = 0;
    /// Of the frame that is being written.
    std::string failure_;
};

} // namespace costate::detail
