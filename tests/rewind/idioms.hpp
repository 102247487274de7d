#pragma once

#include <string>
#include <vector>

namespace idioms {

/// The names of the idioms that the heap check got wrong, and how many of each sort it was given.
struct Verdicts {
    int safe = 0;
    int owners = 0;
    /// Those that own nothing across a wait, and were refused even once.
    std::vector<std::string> refused;
    /// Those that do, and passed even once.
    std::vector<std::string> missed;
};

// What dead bytes a frame has depends on the optimiser, so idioms.cpp is compiled both ways.
Verdicts judge_optimised();
Verdicts judge_unoptimised();

} // namespace idioms
