#include "common/saving.hpp"
#include "heroine/heroine_scene.hpp"

namespace demo {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Body, position, rise, facing)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Arrow, position, direction)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Heroine, body, arrows)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(HeroineScene, heroine, balloons)

namespace {

void list_heroine(Saves& saves) {
    saves.states<heroine::alive, heroine::on_ground, heroine::stand, heroine::sneak, heroine::jump,
                 heroine::fall, heroine::dive>();
}

Names heroine_names(Scene& scene) {
    Heroine& heroine = static_cast<HeroineScene&>(scene).heroine;
    Names names;
    names.add("heroine", heroine);
    names.add("heroine", heroine.input);
    names.add("heroine", heroine.machine);
    return names;
}

} // namespace

const SceneSaving heroine_saving{list_heroine, heroine_names, data_of<HeroineScene>,
                                 restore_to<HeroineScene>};

} // namespace demo
