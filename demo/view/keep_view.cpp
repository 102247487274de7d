#include "view/keep_view.hpp"

#include "keep/keep_scene.hpp"

#include <algorithm>
#include <array>

namespace demo {
namespace {

const keep::Keep& keep_of(const Scene& scene) {
    return dynamic_cast<const KeepScene&>(scene).game;
}

void draw_keep_scene(const Pen& pen, const Scene& scene, float now) {
    const keep::Keep& game = keep_of(scene);
    keep::draw_grounds(pen, game, now);
    keep::draw_cast(pen, game, now);
    keep::draw_overlay(pen.pixels(), game);
}

Pen keep_camera(const Pen& pixels, const Scene& scene) {
    constexpr float leftmost = -9.5F;
    constexpr float rightmost = 1.2F;
    const keep::Keep& game = keep_of(scene);
    const float on_hero = std::clamp(game.hero.position.x + 3, leftmost, rightmost);
    const float pan = ease::in_out_sine(game.story.pan);
    return pixels.at(screen * 0.5F).scaled(44, -44).at({-std::lerp(on_hero, rightmost, pan), 0});
}

constexpr std::array<KeyHint, 10> keep_keys{{{"W", "", Action::up},
                                             {"A", "", Action::left},
                                             {"S", "", Action::down},
                                             {"D", "run", Action::right},
                                             {"J", "slash; S D J cleaves", Action::attack},
                                             {"K", "heavy blow", Action::heavy},
                                             {"Space", "dodge", Action::dodge},
                                             {"L", "slow enemies", Action::slow},
                                             {"Enter", "skip story", Action::skip},
                                             {"M", "menu", Action::menu}}};

} // namespace

const SceneView keep_view{keep_camera, draw_keep_scene, keep_keys};

} // namespace demo
