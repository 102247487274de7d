#pragma once

// What the small games share.

#include <costate/costate.hpp>

#include <array>
#include <functional>
#include <optional>
#include <vector>

using namespace costate;
using namespace std::chrono_literals;

/// These play the games in edges.cpp and updates.cpp.
void play_edges(Scheduler& scheduler);
void play_updates(Scheduler& scheduler);
