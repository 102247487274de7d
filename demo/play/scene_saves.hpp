#pragma once

// Each makes the `Saves` of a scene of its kind that has not started, and lists the states.

#include "common/scene.hpp"

#include <memory>

namespace costate {
class Saves;
} // namespace costate

namespace demo {

std::unique_ptr<Saves> garden_saves(Scheduler& scheduler, Scene& scene);
std::unique_ptr<Saves> knight_saves(Scheduler& scheduler, Scene& scene);
std::unique_ptr<Saves> arena_saves(Scheduler& scheduler, Scene& scene);
std::unique_ptr<Saves> heroine_saves(Scheduler& scheduler, Scene& scene);
std::unique_ptr<Saves> keep_saves(Scheduler& scheduler, Scene& scene);

} // namespace demo
