#include "arena/arena_scene.hpp"
#include "view/figure.hpp"
#include "view/scene_view.hpp"

#include <algorithm>
#include <array>
#include <string>

namespace demo {
namespace {

constexpr Colour blue = rgb(0x3f7fdb);
constexpr Colour green = rgb(0x6fae4a);
constexpr Outfit fencer{rgb(0xffd2a8), blue,         rgb(0xf0ead8),
                        rgb(0x27336b), Hat::feather, Tool::sword};
constexpr Outfit brute{green, rgb(0x6b4a32), rgb(0x5a8f3c), rgb(0x33261c), Hat::tusks, Tool::club};

void draw_stands(const Pen& pen, float now) {
    constexpr std::array shirts{rgb(0xb5524a), rgb(0x4f77a8), rgb(0xc9a04e), rgb(0x6d9460),
                                rgb(0x8a6aa3)};
    pen.box({-13, -8}, {13, 9}, rgb(0x3a3040));
    for (int seat = 0; seat < 3 * 41; ++seat) {
        const int row = seat / 41;
        const float y = 6.6F - (0.6F * static_cast<float>(row));
        if (seat % 41 == 0)
            pen.box({-13, y - 0.7F}, {13, y},
                    mix(rgb(0x3a3040), rgb(0x5c4c55), 0.4F * static_cast<float>(row)));
        const float cheer = 0.07F * std::sin((now * 5) + (noise(seat) * 20));
        const Vec2 place{(0.62F * static_cast<float>(seat % 41)) - 12.5F + (0.3F * noise(seat + 9)),
                         y + cheer};
        const Colour shirt = shirts[static_cast<std::size_t>(noise(seat + 300) * 4.99F)];
        pen.oval(place + Vec2{0, -0.2F}, {0.22F, 0.28F}, mix(shirt, ink, 0.25F));
        pen.disc(place + Vec2{0, 0.15F}, 0.15F,
                 mix(rgb(0xe0b590), rgb(0x7a5238), noise(seat + 70)));
    }
    pen.box({-13, -8}, {13, 5.1F}, rgb(0x6f5a50));
    pen.box({-13, 4.95F}, {13, 5.15F}, rgb(0x93796a));
    pen.rounded({-11.5F, -4.75F}, {11.5F, 4.4F}, 1.6F, rgb(0x4d3d38));
    pen.rounded({-11.3F, -4.6F}, {11.3F, 4.15F}, 1.5F, rgb(0xcfa972));
    pen.scaled(1, 0.38F).glow({}, 11, rgb(0xf2d8a5, 0.8F));
    pen.scaled(1, 0.5F).ring({}, 5, 0.12F, rgb(0xa9824f, 0.55F));
    for (int i = 0; i < 120; ++i)
        pen.oval({(noise(i) * 21) - 10.5F, (noise(i + 200) * 8) - 4.2F}, {0.08F, 0.035F},
                 rgb(0x9c7848, 0.45F));
}

/// The whole animation, with a mark where the state ends and, for the jump, the part that moves.
void draw_timeline(const Pen& pen, const Duelist& duelist) {
    const auto x = [](float part) { return -1.1F + (2.2F * part); };
    pen.rounded({x(0) - 0.07F, -0.15F}, {x(1) + 0.07F, 0.15F}, 0.07F, faded(ink, 0.82F));
    if (duelist.machine.is_in<duelist::jump>())
        pen.box({x(0.2F), -0.09F}, {x(0.7F), 0.09F}, faded(blue, 0.9F));
    pen.box({x(0), -0.04F}, {x(duelist.animation), 0.04F}, gold);
    pen.box({x(0.9F), -0.12F}, {x(0.9F) + 0.04F, 0.12F}, white);
}

void draw_duelist(const Pen& world, const Duelist& duelist, float now) {
    const Machine& machine = duelist.machine;
    const float part = duelist.animation;
    const Pen ground = world.at(duelist.position);
    const Pen compass =
        ground.scaled(1, 0.5F).turned(std::atan2(duelist.facing.y, duelist.facing.x));
    compass.ring({}, 0.85F, 0.07F, faded(blue, 0.7F));
    compass.polygon({{0.85F, -0.3F}, {1.35F, 0}, {0.85F, 0.3F}}, blue);
    draw_shadow(ground, {}, 0.5F);

    Pose pose{.stride = machine.is_in<duelist::run>() ? 0.36F : 0, .phase = now * 13};
    Pen pen = ground.scaled(duelist.facing.x < 0 ? -1.15F : 1.15F, 1.15F);
    float height = 0;
    if (machine.is_in<duelist::jump>()) {
        const float flight = std::clamp((part - 0.2F) / 0.5F, 0.0F, 1.0F);
        pose.airborne = flight > 0 && flight < 1;
        pose.crouch = pose.airborne ? 0 : std::sin(pi * (flight == 0 ? part : part - 0.7F) / 0.2F);
        height = 1.4F * std::sin(pi * flight);
        pen = pen.at({0, height});
    } else if (machine.is_in<duelist::attack_a>()) { // a thrust
        const float out = std::sin(pi * part);
        pose = {.crouch = 0.4F * out,
                .stride = 0.45F * out,
                .phase = pi / 2,
                .lean = 0.2F * out,
                .arm = -0.9F + (1.25F * out),
                .wrist = 1.5F * (1 - out)};
    } else if (machine.is_in<duelist::attack_b>()) { // a cut
        const float trail = pose_swing(pose, part);
        draw_trail(pen, pose, trail, white);
    } else if (machine.is_in<duelist::attack_c>()) { // a whirl
        pose.arm = pose.wrist = 0;
        pen.at({0, 1.15F})
            .scaled(1, 0.3F)
            .arc({}, 1.5F, 0.35F, part * 14, (part * 14) + 4,
                 faded(white, 0.7F * std::sin(pi * part)));
        pen = pen.scaled(std::cos(part * 14) < 0 ? -1.0F : 1.0F, 1);
    }
    draw_figure(pen, fencer, pose);
    ground.tag({0, 2.85F + height}, machine.state());
    if (!machine.is_in<duelist::idle>() && !machine.is_in<duelist::run>())
        draw_timeline(ground.at({0, -0.8F}), duelist);
}

void draw_orc(const Pen& world, const Orc& orc, float now) {
    const Machine& machine = orc.machine;
    const Pen ground = world.at(orc.position);
    const Pen pen = ground.scaled(orc.target.x < orc.position.x ? -1.6F : 1.6F, 1.4F);
    Pose pose{.crouch = 0.25F, .phase = now * (machine.is_in<orc::run>() ? 13.0F : 6.0F)};
    if (machine.is_in<orc::walk>() || machine.is_in<orc::run>())
        pose.stride = machine.is_in<orc::run>() ? 0.36F : 0.22F;
    draw_shadow(ground, {}, 0.8F);
    if (machine.is_in<orc::attack>()) {
        const float trail = pose_swing(pose, progress(machine, 1s));
        draw_trail(pen.scaled(0.85F, 0.95F), pose, trail, white);
    }
    draw_figure(pen, brute, pose);
    ground.tag({0, 3.05F}, machine.state());
}

void draw_arena_scene(const Pen& pen, const Scene& any_scene, float now) {
    const auto& scene = dynamic_cast<const ArenaScene&>(any_scene);
    draw_stands(pen, now);
    const bool orc_behind = scene.orc.position.y >= scene.duelist.position.y;
    if (orc_behind)
        draw_orc(pen, scene.orc, now);
    draw_duelist(pen, scene.duelist, now);
    if (!orc_behind)
        draw_orc(pen, scene.orc, now);
    pen.tag({0, 5.05F},
            "duelist " + std::to_string(scene.duelist_points) + " : " +
                std::to_string(scene.orc_points) + " orc",
            gold);
}

Pen arena_camera(const Pen& pixels, const Scene& /*scene*/) {
    return pixels.at({screen.x / 2, 415}).scaled(53, -53);
}

constexpr std::array<KeyHint, 11> arena_keys{{{"W", "", Action::up},
                                              {"A", "", Action::left},
                                              {"S", "", Action::down},
                                              {"D", "run", Action::right},
                                              {"1", "", Action::attack_a},
                                              {"2", "", Action::attack_b},
                                              {"3", "attack", Action::attack_c},
                                              {"Space", "jump", Action::jump},
                                              {"Z", "orc: walk", Action::orc_walk},
                                              {"X", "orc: run", Action::orc_run},
                                              {"C", "orc: attack", Action::orc_attack}}};

} // namespace

const SceneView arena_view{arena_camera, draw_arena_scene, arena_keys};

} // namespace demo
