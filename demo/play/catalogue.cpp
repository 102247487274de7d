#include "play/catalogue.hpp"

#include "arena/arena_scene.hpp"
#include "garden/garden_scene.hpp"
#include "heroine/heroine_scene.hpp"
#include "keep/keep_scene.hpp"
#include "knight/knight_scene.hpp"
#include "play/errors.hpp"
#include "play/scene_saves.hpp"
#include "play/tours.hpp"
#include "swarm/swarm_scene.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

namespace demo {
namespace {

template <class SceneType>
std::unique_ptr<Scene> make(const Stage& stage) {
    return std::make_unique<SceneType>(stage);
}

template <Action... Extra>
constexpr std::array arrows_and{Action::left, Action::right, Action::up, Action::down, Extra...};

constexpr std::array<SceneEntry, 6> entries{{
    {"garden", "timers, conditions and rewind", arrows_and<Action::rewind>, tours::garden,
     make<GardenScene>, garden_saves},
    {"knight", "two machines at once", arrows_and<Action::sprint, Action::attack, Action::defend>,
     tours::knight, make<KnightScene>, knight_saves},
    {"arena", "animation timing, and control from outside",
     arrows_and<Action::attack_a, Action::attack_b, Action::attack_c, Action::jump,
                Action::orc_walk, Action::orc_run, Action::orc_attack>,
     tours::arena, make<ArenaScene>, arena_saves},
    {"heroine", "hierarchy and pushdown", arrows_and<Action::jump, Action::fire>, tours::heroine,
     make<HeroineScene>, heroine_saves},
    {"swarm", "the garden's states, by the thousand", arrows_and<>, tours::swarm, make<SwarmScene>,
     nullptr},
    {"keep", "a whole game: mailboxes, turns and time groups",
     arrows_and<Action::attack, Action::heavy, Action::dodge, Action::slow, Action::skip,
                Action::answer_1, Action::answer_2, Action::menu>,
     tours::keep, make<KeepScene>, keep_saves},
}};

constexpr const SceneEntry& swarm_entry = entries[4];
constexpr const SceneEntry& keep_entry = entries[5];

} // namespace

std::span<const SceneEntry> catalogue() {
    return entries;
}

bool SceneEntry::has(Action action) const {
    if (saves_or_loads(action))
        return saving != nullptr;
    return starts_scene(action) || std::ranges::find(actions, action) != actions.end();
}

std::string SceneEntry::action_list() const {
    std::string list;
    for (const Action action : actions)
        list.append(list.empty() ? "" : ", ").append(name_of(action));
    return list;
}

const SceneEntry& SceneEntry::after(Action action) const {
    if (action == Action::keep_scene)
        return keep_entry;
    if (action != Action::next_scene)
        return *this;
    // Recordings rely on `next_scene` leading from the swarm to the garden.
    return this == &swarm_entry || this == &keep_entry ? entries.front() : *(this + 1);
}

Action SceneEntry::action_to_next() const {
    return this == &swarm_entry ? Action::keep_scene : Action::next_scene;
}

void check_actions(const Script& script, std::string_view file, const SceneEntry& first,
                   bool first_is_saved) {
    const SceneEntry* scene = &first;
    std::set<const SceneEntry*> saved;
    if (first_is_saved)
        saved.insert(scene);
    for (const Command& command : script) {
        if (!scene->has(command.action))
            throw UsageError(fmt::format("{}:{}: the {} scene has no action '{}'; it has {}", file,
                                         command.line, scene->name, name_of(command.action),
                                         scene->action_list()));
        if (!command.down)
            continue;
        if (command.action == Action::save)
            saved.insert(scene);
        if (command.action == Action::load && !saved.contains(scene))
            throw UsageError(fmt::format("{}:{}: the {} scene has no save to load; press save "
                                         "before this, or start with --load",
                                         file, command.line, scene->name));
        scene = &scene->after(command.action);
    }
}

} // namespace demo
