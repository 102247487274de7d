#include "common/saving.hpp"
#include "keep/keep_scene.hpp"

#include <sstream>
#include <stdexcept>
#include <string>

namespace demo::keep {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Blow, damage, heavy, from)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Impact, position, heavy)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Hero, position, facing)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Boss, position, facing)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Guard, position, facing, post)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(HitStop, latest)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Story, pan, speaker, words)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Menu, selected, shows_state_names)
// The hitbox's radius is not saved, since `while_active` switches it on again.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Keep, gate, hit_stop, hero, boss, guards_added, story, menu)

namespace {

void list(Saves& saves) {
    saves.types<Vec2, Blow, Impact>();
    saves.states<slide>();
    saves.states<watching, alive, ready, slash, smash, cleave, dodge, hurt, victorious>();
    saves.state<static_cast<State (*)(Hero&)>(fallen)>("hero fallen");
    saves.states<on_duty, arriving, patrol, investigate, chase, attack, flinch>();
    saves.state<static_cast<State (*)(Guard&)>(fallen)>("guard fallen");
    saves.states<waiting, awake, enraged, gloating, defeated>();
    saves.states<armed, spent, idle, holding, full, running, refilling>();
    saves.states<cutscene, question, advice, rebuke, gift, opening_gate, closed, open>();
}

template <class Character>
void name_character(Names& names, std::string_view key, Character& character) {
    names.add(key, character);
    names.add(key, character.machine);
    if constexpr (std::derived_from<Character, Fighter>) {
        names.add<Fighter>(key, character);
        names.add(key, character.health);
        names.add(key, character.blows);
    }
}

Names names_of(Scene& scene) {
    Keep& keep = static_cast<KeepScene&>(scene).game;
    Names names;
    names.add("game", keep.input);
    names.add("menu", keep.menu.input);
    names.add("world", keep.world);
    names.add("fighters", keep.fighters);
    names.add("enemies", keep.enemies);
    names.add("turns", keep.squad.turns);
    names.add("sighting", keep.squad.sighting);
    names.add("footing", keep.boss.footing);
    names.add("impacts", keep.hit_stop.impacts);
    names.add("latest impact", keep.hit_stop.since_latest);
    name_character(names, "hit_stop", keep.hit_stop);
    name_character(names, "hitbox", keep.hitbox);
    name_character(names, "hero", keep.hero);
    name_character(names, "boss", keep.boss);
    name_character(names, "hourglass", keep.hourglass);
    name_character(names, "story", keep.story);
    name_character(names, "menu", keep.menu);
    for (std::size_t i = 0; i < keep.guards.size(); ++i)
        if (std::optional<Guard>& guard = keep.guards[i])
            name_character(names, "guard slot " + std::to_string(i + 1), *guard);
    return names;
}

Json data_of(const Scene& scene) {
    const Keep& keep = static_cast<const KeepScene&>(scene).game;
    Json data = keep;
    data["dice"] = (std::ostringstream{} << keep.boss.dice).str();
    for (const std::optional<Guard>& guard : keep.guards)
        data["guards"].push_back(guard ? Json(*guard) : Json());
    return data;
}

void restore(Scene& scene, const Json& data) {
    Keep& keep = static_cast<KeepScene&>(scene).game;
    data.get_to(keep);
    if (!(std::istringstream{data.at("dice").get<std::string>()} >> keep.boss.dice))
        throw std::invalid_argument("the boss's dice are not a number");
    for (std::size_t i = 0; i < keep.guards.size(); ++i)
        if (std::optional<Guard>& guard = keep.guards[i])
            data.at("guards").at(i).get_to(*guard);
}

// The load gives each guard its machine, and so its name.
void make_guards(Scene& scene, const Json& data) {
    Keep& keep = static_cast<KeepScene&>(scene).game;
    for (std::size_t i = 0; i < keep.guards.size(); ++i) {
        if (data.at("guards").at(i).is_null())
            keep.guards[i].reset();
        else if (!keep.guards[i])
            keep.guards[i].emplace(keep, "", Vec2{});
    }
}

} // namespace
} // namespace demo::keep

const demo::SceneSaving demo::keep_saving{keep::list, keep::names_of, keep::data_of, keep::restore,
                                          keep::make_guards};
