#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace demo {

/// All that a player or a script can press. Each scene uses some of them. Saves hold their
/// numbers, so a new one goes last.
enum class Action : std::uint8_t {
    left,
    right,
    up,
    down,
    rewind,
    sprint,
    attack,
    defend,
    attack_a,
    attack_b,
    attack_c,
    jump,
    orc_walk,
    orc_run,
    orc_attack,
    fire,
    restart,
    next_scene,
    heavy,
    dodge,
    slow,
    skip,
    answer_1,
    answer_2,
    menu,
    keep_scene,
    save,
    load,
};

/// The names that scripts use, in the order of the enum.
inline constexpr auto action_names = std::to_array<std::string_view>(
    {"left",       "right",    "up",       "down",       "rewind",     "sprint",   "attack",
     "defend",     "attack_a", "attack_b", "attack_c",   "jump",       "orc_walk", "orc_run",
     "orc_attack", "fire",     "restart",  "next_scene", "heavy",      "dodge",    "slow",
     "skip",       "answer_1", "answer_2", "menu",       "keep_scene", "save",     "load"});

inline constexpr std::size_t action_count = action_names.size();

/// Which actions are down, by `index_of`.
using HeldActions = std::array<bool, action_count>;

constexpr std::size_t index_of(Action action) {
    return static_cast<std::size_t>(action);
}

constexpr std::string_view name_of(Action action) {
    return action_names[index_of(action)];
}

/// Whether it starts a scene. Every scene has these actions, and they are never held.
constexpr bool starts_scene(Action action) {
    return action == Action::restart || action == Action::next_scene ||
           action == Action::keep_scene;
}

/// Whether it saves or loads. Every scene that can be saved has these, and they are never held.
constexpr bool saves_or_loads(Action action) {
    return action == Action::save || action == Action::load;
}

/// Has costate's live tree show names, not numbers.
constexpr std::string_view format_as(Action action) {
    return name_of(action);
}

static_assert(index_of(Action::load) + 1 == action_count);

} // namespace demo
