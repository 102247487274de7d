#include "common/saving.hpp"
#include "knight/knight_scene.hpp"

namespace demo {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Knight, position, rise, facing)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Dummy, verdict, verdicts)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(KnightScene, knight, dummy)

namespace {

void list_knight(Saves& saves) {
    saves.states<movement::idle, movement::walk, movement::run, movement::jump, movement::crouching,
                 movement::crouch, movement::crouch_walk>();
    saves.states<combat::ready, combat::attack, combat::defend, combat::special>();
    saves.states<resting, winding_up, swinging, reeling>();
}

Names knight_names(Scene& scene) {
    auto& yard = static_cast<KnightScene&>(scene);
    Names names;
    names.add("knight", yard.knight);
    names.add("knight", yard.knight.input);
    names.add("knight", yard.knight.struck);
    names.add("movement", yard.knight.movement);
    names.add("combat", yard.knight.combat);
    names.add("dummy", yard.dummy);
    names.add("dummy", yard.dummy.machine);
    return names;
}

} // namespace

const SceneSaving knight_saving{list_knight, knight_names, data_of<KnightScene>,
                                restore_to<KnightScene>};

} // namespace demo
