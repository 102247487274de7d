#pragma once

// An `Input` in a save: what is down, buffered and queued, and its latest presses.

#include "objects/input/input_channel.hpp"
#include "saves/check/json_field.hpp"

#include <cstddef>
#include <optional>
#include <vector>

namespace costate::detail {

struct SavedInput {
    std::vector<ActionState> actions;
    /// Those that are yet to be delivered.
    std::vector<LevelChange> changes;
    std::vector<Press> presses;
    std::optional<Moment> suspended_at;
    Moment suspended_for;
};

/// Adds the input's members to its object.
void write_input(InputChannel& input, Json::object_t& json);
SavedInput read_input(const Field& json);

/// All its changes count as held back, until the load queues their events.
void restore_input(InputChannel& input, const SavedInput& saved);

} // namespace costate::detail
