#include "common/saving.hpp"
#include "garden/garden_scene.hpp"

#include <string>

namespace demo {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Fruit, position, picked)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Player, position, facing, health, fruit)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Flytrap, colour)

namespace {

void list_garden(Saves& saves) {
    saves.states<picking, cheering, fainted>();
    saves.states<waiting, fuse, lit>();
    saves.states<open, snap, chew>();
}

Names garden_names(Scene& scene) {
    Garden& garden = static_cast<GardenScene&>(scene).garden();
    Names names;
    names.add("player", garden.player);
    names.add("player", garden.player.input);
    names.add("player", garden.player.machine);
    for (std::size_t i = 0; i < garden.plots.size(); ++i) {
        if (std::optional<Bomb>& bomb = garden.plots[i].bomb) {
            const std::string key = "bomb" + std::to_string(i + 1);
            names.add(key, *bomb);
            names.add(key, bomb->blast_nearby);
            names.add(key, bomb->machine);
        }
    }
    for (std::size_t i = 0; i < garden.flytraps.size(); ++i) {
        const std::string key = "flytrap" + std::to_string(i + 1);
        names.add(key, garden.flytraps[i]);
        names.add(key, garden.flytraps[i].machine);
    }
    return names;
}

Json garden_data(const Scene& scene) {
    const Garden& garden = static_cast<const GardenScene&>(scene).garden();
    Json data{{"player", garden.player}, {"flytraps", garden.flytraps}};
    for (const Garden::Plot& plot : garden.plots)
        data["plots"].push_back(
            {{"has_bomb", plot.bomb.has_value()}, {"blown_at", plot.blown_at.count()}});
    return data;
}

void restore_garden(Scene& scene, const Json& data) {
    Garden& garden = static_cast<GardenScene&>(scene).garden();
    data.at("player").get_to(garden.player);
    for (std::size_t i = 0; i < garden.plots.size(); ++i)
        garden.plots[i].blown_at =
            Duration{data.at("plots").at(i).at("blown_at").get<Duration::rep>()};
    for (std::size_t i = 0; i < garden.flytraps.size(); ++i)
        data.at("flytraps").at(i).get_to(garden.flytraps[i]);
}

void remove_blown_bombs(Scene& scene, const Json& data) {
    Garden& garden = static_cast<GardenScene&>(scene).garden();
    for (std::size_t i = 0; i < garden.plots.size(); ++i)
        if (!data.at("plots").at(i).at("has_bomb").get<bool>())
            garden.plots[i].bomb.reset();
}

} // namespace

const SceneSaving garden_saving{list_garden, garden_names, garden_data, restore_garden,
                                remove_blown_bombs};

} // namespace demo
