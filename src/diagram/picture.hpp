#pragma once

// A state diagram as boxes inside boxes, in no particular notation. All its text is valid UTF-8.

#include <algorithm>
#include <string>
#include <vector>

namespace costate::diagram {

using Lines = std::vector<std::string>;

struct Arrow {
    /// The ids of two boxes in its region. Empty for the region's start, or its end.
    std::string from;
    std::string to;
    Lines lines;
    /// Words around the lines that are written as they are, and so must need no escapes.
    std::string prefix{};
    std::string suffix{};
    bool never_taken = false;
    /// It leaves a state that is frozen, or goes back to one.
    bool is_interruption = false;
};

struct Box;

/// States that take turns, and the arrows between them.
struct Region {
    std::string id;
    std::vector<Box> boxes;
    std::vector<Arrow> arrows{};

    [[nodiscard]] bool has_start() const {
        return std::ranges::count(arrows, "", &Arrow::from) > 0;
    }
    [[nodiscard]] bool has_end() const { return std::ranges::count(arrows, "", &Arrow::to) > 0; }
};

/// A machine or a state.
struct Box {
    std::string id;
    /// A machine that has none has one region.
    Lines lines{};
    std::vector<Region> regions{};
    /// Its state is unknown, or is not reached.
    bool is_doubtful = false;
};

/// The outermost boxes, which are the machines.
using Picture = std::vector<Box>;

} // namespace costate::diagram
