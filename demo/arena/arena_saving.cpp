#include "arena/arena_scene.hpp"
#include "common/saving.hpp"

namespace demo {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Duelist, position, facing, animation)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Orc, position)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ArenaScene, duelist, orc, duelist_points, orc_points)

namespace {

void list_arena(Saves& saves) {
    saves.types<Vec2>();
    saves.states<duelist::idle, duelist::run, duelist::attack_a, duelist::attack_b,
                 duelist::attack_c, duelist::jump>();
    saves.states<orc::idle, orc::walk, orc::run, orc::attack>();
    saves.states<&ArenaScene::judging>();
}

Names arena_names(Scene& scene) {
    auto& arena = static_cast<ArenaScene&>(scene);
    Names names;
    names.add("duelist", arena.duelist);
    names.add("duelist", arena.duelist.input);
    names.add("duelist", arena.duelist.struck);
    names.add("duelist", arena.duelist.machine);
    names.add("orc", arena.orc);
    names.add("orc", arena.orc.struck);
    names.add("orc", arena.orc.machine);
    names.add("arena", arena);
    names.add("referee", arena.referee);
    return names;
}

} // namespace

const SceneSaving arena_saving{list_arena, arena_names, data_of<ArenaScene>,
                               restore_to<ArenaScene>};

} // namespace demo
