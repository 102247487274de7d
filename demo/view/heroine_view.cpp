#include "heroine/heroine_scene.hpp"
#include "view/figure.hpp"
#include "view/scene_view.hpp"

#include <array>
#include <string>

namespace demo {
namespace {

constexpr Outfit ranger{rgb(0xffd2a8), rgb(0x7b4fc9), rgb(0x3a3556),
                        rgb(0xe0632f), Hat::ponytail, Tool::bow};

void draw_land(const Pen& pen, float now) {
    pen.shade({-12, 0}, {12, 11}, rgb(0xdff1f2), rgb(0x62aee6));
    for (int i = 0; i < 5; ++i) {
        const float x = std::fmod((static_cast<float>(i) * 5.9F) + (now * 0.15F), 29.0F) - 14.5F;
        const Pen cloud = pen.at({x, 6.4F + (2.2F * noise(i + 3))});
        cloud.line({-1, 0}, {1, 0}, 0.6F, rgb(0xf4fafd));
        cloud.disc({-0.35F, 0.3F}, 0.5F, rgb(0xf4fafd));
        cloud.disc({0.4F, 0.22F}, 0.38F, rgb(0xf4fafd));
    }
    for (const Vec2 peak : {Vec2{-9, 5.2F}, Vec2{-2.5F, 6.2F}, Vec2{3, 4.6F}, Vec2{9, 5.8F}}) {
        const Pen mountain = pen.at(peak);
        mountain.polygon({{0, 0}, {-7, -7}, {7, -7}}, rgb(0x9dbfdc));
        mountain.polygon(
            {{0, 0}, {-0.9F, -0.9F}, {-0.3F, -0.7F}, {0.1F, -1.05F}, {0.45F, -0.7F}, {0.9F, -0.9F}},
            rgb(0xeef6fb));
    }
    for (const float x : {-8.0F, 0.5F, 9.0F})
        pen.oval({x, -0.6F}, {6, 2.4F}, rgb(0x8cc0a8));
    for (int i = 0; i < 14; ++i) {
        const Pen tree =
            pen.at({(noise(i + 40) * 15) - 3.5F, 0}).scaled(1, 0.8F + (0.5F * noise(i)));
        tree.polygon({{-0.45F, 0}, {0.45F, 0}, {0, 1.1F}}, rgb(0x69a58c));
        tree.polygon({{-0.35F, 0.55F}, {0.35F, 0.55F}, {0, 1.5F}}, rgb(0x69a58c));
    }
}

void draw_platform(const Pen& pen, const Platform& platform) {
    const float depth = platform.top == 0 ? 3.0F : 0.6F;
    pen.rounded({platform.left, platform.top - depth}, {platform.right, platform.top - 0.05F}, 0.2F,
                rgb(0x7b5a40));
    for (int i = 0; i < static_cast<int>((platform.right - platform.left) * 2); ++i) {
        const float x = platform.left + 0.25F + (0.5F * static_cast<float>(i));
        pen.disc({x, platform.top - 0.14F}, 0.14F + (0.05F * noise(i)), rgb(0x4f9f4a));
        pen.oval({x, platform.top - 0.42F - ((depth - 0.6F) * noise(i + 60))}, {0.1F, 0.05F},
                 rgb(0x654833));
    }
    pen.line({platform.left, platform.top - 0.08F}, {platform.right, platform.top - 0.08F}, 0.2F,
             rgb(0x68bd58));
}

void draw_heroine(const Pen& world, const Heroine& heroine, float now) {
    const Machine& machine = heroine.machine;
    const Body& body = heroine.body;
    Pose pose{.phase = now * (machine.is_in<heroine::sneak>() ? 8.0F : 15.0F),
              .arm = -0.8F,
              .wrist = 0.2F,
              .airborne = !body.grounded()};
    if (machine.is_in<heroine::on_ground>() && heroine.input.axis(Action::left, Action::right) != 0)
        pose.stride = machine.is_in<heroine::sneak>() ? 0.22F : 0.38F;
    pose.crouch = machine.is_in<heroine::sneak>() ? 1.0F : 0.0F;
    if (machine.is_in<heroine::firing>())
        pose.arm = pose.wrist = 0;

    draw_shadow(world, {body.position.x, body.floor_below() - 0.04F}, 0.45F);
    Pen pen = world.at(body.position).scaled(body.facing, 1);
    if (machine.is_in<heroine::dive>()) {
        for (const float x : {-0.35F, 0.0F, 0.35F})
            pen.line({x, 2}, {x, 3 - std::abs(x)}, 0.05F, white);
        pen = pen.at({-0.2F, 1.8F}).turned(-2.9F);
    }
    draw_figure(pen, ranger, pose);
    const std::string parent = machine.is_in<heroine::on_ground>() ? "on_ground > " : "";
    world.tag(body.position + Vec2{0, 2.35F}, parent + std::string(machine.state()));
}

void draw_heroine_scene(const Pen& pen, const Scene& any_scene, float now) {
    const auto& scene = dynamic_cast<const HeroineScene&>(any_scene);
    draw_land(pen, now);
    for (const Platform& platform : platforms)
        draw_platform(pen, platform);
    for (const Vec2 place : scene.balloons) {
        const Pen balloon = pen.at(place).turned(0.08F * std::sin((now * 2) + place.x));
        balloon.line({0, -0.5F}, {0, -1.15F}, 0.025F, faded(ink, 0.6F));
        balloon.polygon({{0, -0.4F}, {-0.1F, -0.6F}, {0.1F, -0.6F}}, rgb(0xc9344a));
        balloon.oval({}, {0.42F, HeroineScene::balloon_radius}, rgb(0xef4458));
        balloon.oval({-0.15F, 0.2F}, {0.08F, 0.13F}, faded(white, 0.6F));
    }
    for (const Arrow& flying : scene.heroine.arrows) {
        const Pen arrow = pen.at(flying.position).scaled(flying.direction, 1);
        arrow.line({-0.75F, 0}, {0, 0}, 0.05F, rgb(0x5b3a1e));
        arrow.polygon({{-0.08F, -0.1F}, {0.18F, 0}, {-0.08F, 0.1F}}, ink);
        arrow.polygon({{-0.72F, 0}, {-0.85F, 0.12F}, {-0.5F, 0}, {-0.85F, -0.12F}}, ranger.trim);
    }
    draw_heroine(pen, scene.heroine, now);
    if (scene.balloons.empty())
        pen.shout({0, 8}, "Every balloon! R to go again");
}

Pen heroine_camera(const Pen& pixels, const Scene& /*scene*/) {
    return pixels.at({screen.x / 2, 615}).scaled(60, -60);
}

constexpr std::array<KeyHint, 5> heroine_keys{{{"A", "", Action::left},
                                               {"D", "walk", Action::right},
                                               {"Space", "jump", Action::jump},
                                               {"S", "sneak, or dive", Action::down},
                                               {"F", "fire at the balloons", Action::fire}}};

} // namespace

const SceneView heroine_view{heroine_camera, draw_heroine_scene, heroine_keys};

} // namespace demo
