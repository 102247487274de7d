#pragma once

// What the small games share.

#include <costate/costate.hpp>
#include <costate/sync.hpp>

#include <array>
#include <functional>
#include <vector>

using namespace costate;
using namespace std::chrono_literals;

/// Plays the game in edges.cpp.
void play_edges(Scheduler& scheduler);
