#include "play/scene_saves.hpp"

#include "arena/arena_scene.hpp"
#include "garden/garden_scene.hpp"
#include "heroine/heroine_scene.hpp"
#include "keep/keep_scene.hpp"
#include "knight/knight_scene.hpp"
#include "play/saved_types.hpp"

namespace demo {

namespace keep {
namespace {

void list_states(Saves& saves) {
    saves.states<slide>();
    saves.states<watching, alive, ready, slash, smash, cleave, dodge, hurt, victorious>();
    saves.state<static_cast<State (*)(Hero&)>(fallen)>("hero fallen");
    saves.states<on_duty, arriving, patrol, investigate, chase, attack, flinch>();
    saves.state<static_cast<State (*)(Guard&)>(fallen)>("guard fallen");
    saves.states<waiting, awake, enraged, gloating, defeated>();
    saves.states<armed, spent, idle, holding, full, running, refilling>();
    saves.states<cutscene, question, advice, rebuke, gift, opening_gate, closed, open>();
}

} // namespace
} // namespace keep

std::unique_ptr<Saves> keep_saves(Scheduler& scheduler, Scene& scene) {
    auto saves = std::make_unique<Saves>(scheduler, static_cast<KeepScene&>(scene).game);
    keep::list_states(*saves);
    return saves;
}

std::unique_ptr<Saves> garden_saves(Scheduler& scheduler, Scene& scene) {
    auto saves = std::make_unique<Saves>(scheduler, static_cast<GardenScene&>(scene).garden());
    saves->states<picking, cheering, fainted>();
    saves->states<waiting, fuse, lit>();
    saves->states<open, snap, chew>();
    return saves;
}

std::unique_ptr<Saves> knight_saves(Scheduler& scheduler, Scene& scene) {
    auto saves = std::make_unique<Saves>(scheduler, static_cast<KnightScene&>(scene));
    saves->states<movement::idle, movement::walk, movement::run, movement::jump,
                  movement::crouching, movement::crouch, movement::crouch_walk>();
    saves->states<combat::ready, combat::attack, combat::defend, combat::special>();
    saves->states<resting, winding_up, swinging, reeling>();
    return saves;
}

std::unique_ptr<Saves> arena_saves(Scheduler& scheduler, Scene& scene) {
    auto saves = std::make_unique<Saves>(scheduler, static_cast<ArenaScene&>(scene));
    saves->states<duelist::idle, duelist::run, duelist::attack_a, duelist::attack_b,
                  duelist::attack_c, duelist::jump>();
    saves->states<orc::idle, orc::walk, orc::run, orc::attack>();
    saves->states<&ArenaScene::judging>();
    return saves;
}

std::unique_ptr<Saves> heroine_saves(Scheduler& scheduler, Scene& scene) {
    auto saves = std::make_unique<Saves>(scheduler, static_cast<HeroineScene&>(scene));
    saves->states<heroine::alive, heroine::on_ground, heroine::stand, heroine::sneak, heroine::jump,
                  heroine::fall, heroine::dive>();
    return saves;
}

} // namespace demo
