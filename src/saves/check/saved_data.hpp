#pragma once

// The "data" of a save, checked for all but the types of its values.

#include "saves/check/json_field.hpp"

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace costate::detail {

/// The game, or a member of a roster.
struct SavedHolder {
    std::uint64_t id = 0;
    /// The name of its roster.
    std::string roster;
    /// Only a past has it.
    bool is_gone = false;
    /// Its newest data, and then what differed in each earlier version. The first may be null.
    std::vector<const Json*> versions;
};

struct SavedData {
    /// The game is the first.
    std::vector<SavedHolder> holders;
    /// Versions are numbered in the order of their holders.
    std::size_t version_count = 0;
    std::uint64_t last_member = 0;
};

SavedData read_data(const Json& doc);

/// One holder in a past.
struct SavedVersion {
    std::size_t number;
    bool is_present;
};

using SavedPast = std::vector<SavedVersion>;

SavedPast read_past(const Field& json, std::size_t version_count);

/// No member of a save has an id this high.
inline constexpr std::uint64_t first_ghost_id = (std::uint64_t{1} << 52) + 0x9e37'79b9;

} // namespace costate::detail
