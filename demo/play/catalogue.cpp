#include "play/catalogue.hpp"

#include "arena/arena_scene.hpp"
#include "garden/garden_scene.hpp"
#include "heroine/heroine_scene.hpp"
#include "knight/knight_scene.hpp"
#include "play/errors.hpp"
#include "play/tours.hpp"
#include "swarm/swarm_scene.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace demo {
namespace {

template <class SceneType>
std::unique_ptr<Scene> make(const Stage& stage) {
    return std::make_unique<SceneType>(stage);
}

template <Action... Extra>
constexpr std::array arrows_and{Action::left, Action::right, Action::up, Action::down, Extra...};

constexpr std::array<SceneEntry, 5> entries{{
    {"garden", "timers, conditions and rewind", arrows_and<Action::rewind>, tours::garden,
     make<GardenScene>},
    {"knight", "two machines at once", arrows_and<Action::sprint, Action::attack, Action::defend>,
     tours::knight, make<KnightScene>},
    {"arena", "animation timing, and control from outside",
     arrows_and<Action::attack_a, Action::attack_b, Action::attack_c, Action::jump,
                Action::orc_walk, Action::orc_run, Action::orc_attack>,
     tours::arena, make<ArenaScene>},
    {"heroine", "hierarchy and pushdown", arrows_and<Action::jump, Action::fire>, tours::heroine,
     make<HeroineScene>},
    {"swarm", "the garden's states, by the thousand", arrows_and<>, tours::swarm, make<SwarmScene>},
}};

} // namespace

std::span<const SceneEntry> catalogue() {
    return entries;
}

bool SceneEntry::has(Action action) const {
    return action == Action::restart || action == Action::next_scene ||
           std::ranges::find(actions, action) != actions.end();
}

std::string SceneEntry::action_list() const {
    std::string list;
    for (const Action action : actions)
        list.append(list.empty() ? "" : ", ").append(name_of(action));
    return list;
}

const SceneEntry& SceneEntry::next() const {
    return this == &entries.back() ? entries.front() : *(this + 1);
}

void check_actions(const Script& script, std::string_view file, const SceneEntry& first) {
    const SceneEntry* scene = &first;
    for (const Command& command : script) {
        if (!scene->has(command.action))
            throw UsageError(fmt::format("{}:{}: the {} scene has no action '{}'; it has {}", file,
                                         command.line, scene->name, name_of(command.action),
                                         scene->action_list()));
        if (command.action == Action::next_scene && command.down)
            scene = &scene->next();
    }
}

} // namespace demo
