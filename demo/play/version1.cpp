#include "play/version1.hpp"

#include "arena/arena_scene.hpp"
#include "garden/garden_scene.hpp"
#include "heroine/heroine_scene.hpp"
#include "keep/keep_scene.hpp"
#include "knight/knight_scene.hpp"
#include "play/errors.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <concepts>
#include <cstdint>
#include <functional>
#include <sstream>
#include <string>

namespace demo::version1 {
namespace {

constexpr std::string_view mark = "costate-demo save ";

std::string checksum_of(std::string_view text) {
    std::uint64_t sum = 0xcbf29ce484222325U;
    for (const char byte : text)
        sum = (sum ^ static_cast<unsigned char>(byte)) * 0x100000001b3U;
    return fmt::format("{:016x}", sum);
}

/// Gathers where a scene has what 1.1 had under each name, and at each place in its data.
class Migration {
public:
    Migration(Saves& saves, const Json& file) : saves_(saves), file_(file) {}

    template <class... Objects>
    void name(std::string_view key, Objects&... objects) {
        (names_.add(key, objects), ...);
    }

    [[nodiscard]] const Json& at(const std::string& path) const {
        return file_.at("data").at(Json::json_pointer{'/' + path});
    }

    template <std::copyable T>
    void data(const std::string& path, T& field) {
        assignments_.emplace_back([&field, value = at(path).get<T>()] { field = value; });
    }

    std::vector<SaveProblem> load() {
        return saves_.load(file_.at("machines"), names_, [this] {
            for (const std::function<void()>& assign : assignments_)
                assign();
        });
    }

private:
    Saves& saves_;
    const Json& file_;
    Names names_;
    std::vector<std::function<void()>> assignments_;
};

void map_garden(Migration& old, Garden& garden) {
    Player& player = garden.player;
    old.name("player", player, player.input, player.machine);
    old.data("player/position", player.position);
    old.data("player/facing", player.facing);
    old.data("player/health", player.health);
    old.data("player/fruit", player.fruit);
    for (int index = 0; Garden::PlantedBomb & bomb : garden.bombs) {
        const Json& plot = old.at(fmt::format("plots/{}", index++));
        if (plot.at("has_bomb").get<bool>()) {
            old.name(fmt::format("bomb{}", index), static_cast<Bomb&>(bomb), bomb.blast_nearby,
                     bomb.machine);
        } else {
            garden.craters.add() = {bomb.position,
                                    Duration{plot.at("blown_at").get<Duration::rep>()}};
            garden.bombs.erase(bomb);
        }
    }
    for (int index = 0; Flytrap & flytrap : garden.flytraps) {
        old.data(fmt::format("flytraps/{}/colour", index++), flytrap.colour);
        old.name(fmt::format("flytrap{}", index), flytrap, flytrap.machine);
    }
}

void map_knight(Migration& old, Knight& knight, Dummy& dummy) {
    old.name("knight", knight, knight.input, knight.struck);
    old.name("movement", knight.movement);
    old.name("combat", knight.combat);
    old.name("dummy", dummy, dummy.machine);
    old.data("knight/position", knight.position);
    old.data("knight/rise", knight.rise);
    old.data("knight/facing", knight.facing);
    old.data("dummy/verdict", dummy.verdict);
    old.data("dummy/verdicts", dummy.verdicts);
}

void map_arena(Migration& old, ArenaScene& arena) {
    Duelist& duelist = arena.duelist;
    old.name("duelist", duelist, duelist.input, duelist.struck, duelist.machine);
    old.name("orc", arena.orc, arena.orc.struck, arena.orc.machine);
    old.name("arena", arena);
    old.name("referee", arena.referee);
    old.data("duelist/position", duelist.position);
    old.data("duelist/facing", duelist.facing);
    old.data("duelist/animation", duelist.animation);
    old.data("orc/position", arena.orc.position);
    old.data("duelist_points", arena.duelist_points);
    old.data("orc_points", arena.orc_points);
}

void map_heroine(Migration& old, HeroineScene& scene) {
    old.name("heroine", scene.heroine, scene.heroine.input, scene.heroine.machine);
    old.data("heroine/body", scene.heroine.body);
    old.data("heroine/arrows", scene.heroine.arrows);
    old.data("balloons", scene.balloons);
}

template <std::derived_from<keep::Fighter> Character>
void map_fighter(Migration& old, std::string_view key, const std::string& path, Character& who) {
    old.name(key, who, static_cast<keep::Fighter&>(who), who.health, who.blows, who.machine);
    old.data(path + "/position", who.position);
    old.data(path + "/facing", who.facing);
}

// The hitbox's radius is not in the save, since `while_active` switches it on again.
void map_keep(Migration& old, keep::Keep& game) {
    old.name("game", game.input);
    old.name("world", game.world);
    old.name("fighters", game.fighters);
    old.name("enemies", game.enemies);
    old.name("turns", game.squad.turns);
    old.name("sighting", game.squad.sighting);
    old.name("footing", game.boss.footing);
    old.name("impacts", game.hit_stop.impacts);
    old.name("latest impact", game.hit_stop.since_latest);
    old.name("hit_stop", game.hit_stop, game.hit_stop.machine);
    old.name("hitbox", game.hitbox, game.hitbox.machine);
    old.name("hourglass", game.hourglass, game.hourglass.machine);
    old.name("story", game.story, game.story.machine);
    old.name("menu", game.menu, game.menu.input, game.menu.machine);
    old.data("gate", game.gate);
    old.data("dice", game.boss.dice);
    old.data("guards_added", game.guards_added);
    old.data("hit_stop/latest", game.hit_stop.latest);
    old.data("story/pan", game.story.pan);
    old.data("story/speaker", game.story.speaker);
    old.data("story/words", game.story.words);
    old.data("menu/selected", game.menu.selected);
    old.data("menu/shows_state_names", game.menu.shows_state_names);
    map_fighter(old, "hero", "hero", game.hero);
    map_fighter(old, "boss", "boss", game.boss);
    for (std::size_t slot = 0; slot < keep::Keep::most_guards; ++slot) {
        const std::string path = fmt::format("guards/{}", slot);
        if (old.at(path).is_null())
            continue;
        keep::Guard& guard = game.guards.add();
        guard.slot = slot;
        map_fighter(old, fmt::format("guard slot {}", slot + 1), path, guard);
        old.data(path + "/post", guard.post);
    }
}

std::vector<SaveProblem> load_keep(Migration& old, keep::Keep& game) {
    map_keep(old, game);
    std::vector<SaveProblem> problems = old.load();
    // In 1.1 a guard that had faded stayed until its slot was needed.
    for (const keep::Guard& guard : game.guards)
        if (!guard.machine.running())
            game.guards.erase(guard);
    return problems;
}

} // namespace

bool is_save(std::string_view text) {
    return text.starts_with(mark);
}

Json unseal(std::string_view text) {
    const std::string_view first_line = text.substr(0, text.find('\n'));
    std::string_view game = text.substr(std::min(first_line.size() + 1, text.size()));
    game = game.substr(0, game.find_last_not_of("\r\n") + 1);

    int version = 0;
    std::string scene;
    std::string checksum;
    std::istringstream{std::string{first_line.substr(mark.size())}} >> version >> scene >> checksum;
    if (version != 1 || checksum != checksum_of(game))
        throw SaveError("it is damaged or cut short");
    Json file = Json::parse(game);
    file["scene"] = scene;
    return file;
}

std::vector<SaveProblem> load(Saves& saves, Scene& scene, const Json& file) {
    Migration old{saves, file};
    if (auto* castle = dynamic_cast<KeepScene*>(&scene))
        return load_keep(old, castle->game);
    if (auto* lawn = dynamic_cast<GardenScene*>(&scene))
        map_garden(old, lawn->garden());
    else if (auto* yard = dynamic_cast<KnightScene*>(&scene))
        map_knight(old, yard->knight, yard->dummy);
    else if (auto* arena = dynamic_cast<ArenaScene*>(&scene))
        map_arena(old, *arena);
    else
        map_heroine(old, dynamic_cast<HeroineScene&>(scene));
    return old.load();
}

} // namespace demo::version1
