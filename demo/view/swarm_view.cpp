#include "swarm/swarm_scene.hpp"
#include "view/scene_view.hpp"

#include <fmt/format.h>

#include <array>

namespace demo {
namespace {

Colour colour_of(const Bomb& bomb) {
    const std::string_view state = bomb.machine.state();
    if (state == "waiting")
        return rgb(0x3b4560);
    if (state == "lit")
        return mix(gold, white, progress(bomb.machine, Bomb::lit_time));
    if (state == "fuse")
        return mix(rgb(0xff7b2e), white, progress(bomb.machine, Bomb::fuse_time));
    return mix(rgb(0xff5a2a), rgb(0x2a1a24), std::sqrt(progress(bomb.machine, 3s)));
}

// No text comes between the shapes, so the canvas draws them all in one call.
void draw_swarm_scene(const Pen& pen, const Scene& any_scene, float /*now*/) {
    const auto& scene = dynamic_cast<const SwarmScene&>(any_scene);
    pen.pixels().box({}, screen, rgb(0x0e1219));
    for (const Flytrap& flytrap : scene.flytraps) {
        const bool calm = flytrap.colour.green > flytrap.colour.red;
        pen.at(flytrap.position)
            .polygon({{-0.42F, 0.36F}, {0, -0.42F}, {0.42F, 0.36F}},
                     faded(flytrap.colour, calm ? 0.42F : 1.0F));
    }
    const Vec2 half{0.38F, 0.38F};
    for (const Bomb& bomb : scene.bombs)
        pen.box(bomb.position - half, bomb.position + half, colour_of(bomb));
    pen.ring(scene.player, Bomb::reach, 0.25F, white);
    pen.disc(scene.player, 0.9F, rgb(0x4db5ff));

    const std::size_t count = scene.bombs.size() + scene.flytraps.size();
    pen.pixels().rounded({440, 54}, {840, 92}, 10, faded(ink, 0.92F));
    pen.pixels().text(
        {640, 73},
        fmt::format("{} machines, {:.2f} ms a tick", count, scene.tick_cost().count() * 1000), 20,
        gold);
}

Pen swarm_camera(const Pen& pixels, const Scene& scene) {
    const Vec2 corner = dynamic_cast<const SwarmScene&>(scene).corner() + Vec2{1, 1};
    const float scale = std::fmin(40.0F, std::fmin(636 / corner.x, 314 / corner.y));
    return pixels.at(screen * 0.5F).scaled(scale, -scale);
}

constexpr std::array<KeyHint, 4> swarm_keys{
    {{"W", "", Action::up},
     {"A", "", Action::left},
     {"S", "", Action::down},
     {"D", "walk, and stand still to set off a wave (squares are bombs, triangles flytraps)",
      Action::right}}};

} // namespace

const SceneView swarm_view{swarm_camera, draw_swarm_scene, swarm_keys};

} // namespace demo
