#include "knight/knight_scene.hpp"
#include "view/figure.hpp"
#include "view/scene_view.hpp"

#include <array>

namespace demo {
namespace {

constexpr Colour crimson = rgb(0xd6404e);
constexpr Colour timber = rgb(0x7a5233);
constexpr Colour straw = rgb(0xe3bf6e);
constexpr Outfit armour{rgb(0xc3cddb), rgb(0xaab6c8), rgb(0x8793a8),
                        crimson,       Hat::helmet,   Tool::sword};

void draw_yard(const Pen& pen, float now) {
    pen.shade({-9, 3}, {9, 8}, rgb(0xf0a071), rgb(0x37346b));
    pen.glow({4.6F, 4.3F}, 3, rgb(0xffe9b0, 0.7F));
    pen.disc({4.6F, 4.3F}, 0.75F, rgb(0xfff1c9));
    for (const Vec2 tower : {Vec2{-6.4F, 5.2F}, Vec2{-4.9F, 4.6F}, Vec2{0.6F, 4.7F}}) {
        pen.box({tower.x - 0.45F, 3}, {tower.x + 0.45F, tower.y}, rgb(0x6b5480));
        pen.at(tower).polygon({{-0.6F, 0}, {0.6F, 0}, {0, 1}}, rgb(0x57446e));
    }
    pen.box({-9, 0}, {9, 3.4F}, rgb(0x353a52));
    for (int i = -6; i <= 6; ++i) {
        const float x = 1.5F * static_cast<float>(i);
        pen.box({x - 0.45F, 3.35F}, {x + 0.45F, 3.85F}, rgb(0x41475f));
    }
    for (int brick = 0; brick < 7 * 19; ++brick) {
        const int row = brick / 19;
        const Vec2 low{static_cast<float>(brick % 19) - (row % 2 == 0 ? 9.0F : 9.5F),
                       0.485F * static_cast<float>(row)};
        pen.box(low, low + Vec2{0.95F, 0.44F}, mix(rgb(0x3c425a), rgb(0x484e68), noise(brick)));
    }
    for (const float x : {-6.0F, -1.5F, 6.0F}) {
        const float sway = 0.05F * std::sin((now * 1.5F) + x);
        const Pen banner = pen.at({x, 3.2F});
        banner.polygon(
            {{sway, -1.1F}, {sway - 0.4F, -1.4F}, {-0.4F, 0}, {0.4F, 0}, {sway + 0.4F, -1.4F}},
            rgb(0x8f3344));
        banner.polygon({{0, -0.3F}, {0.18F, -0.55F}, {0, -0.8F}, {-0.18F, -0.55F}}, rgb(0xc9a45a));
        banner.line({-0.5F, 0}, {0.5F, 0}, 0.07F, timber);
    }
    pen.shade({-9, -3}, {9, 0.15F}, rgb(0x3d3028), rgb(0x7d6449));
    for (int i = 0; i < 60; ++i)
        pen.oval({(noise(i) * 18) - 9, -0.15F - (noise(i + 99) * 1.4F)}, {0.09F, 0.03F},
                 faded(ink, 0.18F));
}

void draw_dummy(const Pen& ground, const Dummy& dummy) {
    const Machine& machine = dummy.machine;
    float tilt = 0;
    float arm = -0.5F;
    if (machine.is_in<reeling>()) {
        const float part = progress(machine, Dummy::reel_time);
        tilt = 0.4F * (1 - part) * std::sin(part * 9);
    } else if (machine.is_in<winding_up>()) {
        const float part = progress(machine, Dummy::wind_up_time);
        arm = -0.5F + (2 * std::fmin(1.0F, part / 0.8F)) - (15 * std::fmax(0.0F, part - 0.9F));
    } else if (machine.is_in<swinging>()) {
        arm = -0.5F * progress(machine, Dummy::swing_time);
    }
    draw_shadow(ground, {}, 0.65F);
    ground.rounded({-0.45F, 0}, {0.45F, 0.16F}, 0.06F, timber);
    const Pen pen =
        ground.scaled(dummy.knight.position.x < Dummy::position.x ? -1.0F : 1.0F, 1).turned(tilt);
    pen.line({0, 0.1F}, {0, 1.7F}, 0.15F, timber);
    pen.line({0, 1.35F}, {-0.65F, 1.3F}, 0.11F, timber);
    pen.rounded({-0.34F, 0.6F}, {0.34F, 1.52F}, 0.22F, straw);
    pen.disc({0, 1.02F}, 0.24F, crimson);
    pen.disc({0, 1.02F}, 0.16F, white);
    pen.disc({0, 1.02F}, 0.08F, crimson);
    pen.disc({0, 1.8F}, 0.27F, straw);
    for (const float x : {-0.03F, 0.15F})
        for (const float slant : {-0.04F, 0.04F})
            pen.line({x - 0.04F, 1.83F - slant}, {x + 0.04F, 1.83F + slant}, 0.025F, ink);
    const Pen stick = pen.at({0.25F, 1.35F}).turned(arm);
    stick.line({}, {1.05F, 0}, 0.1F, mix(timber, white, 0.15F));
    stick.disc({1.1F, 0}, 0.18F, straw);
}

void draw_knight(const Pen& world, const Knight& knight, float now) {
    const Machine& movement = knight.movement;
    Pose pose{.shield = 0, .airborne = movement.is_in<movement::jump>()};
    if (knight.crouched())
        pose.crouch = movement.is_in<movement::crouching>() ? progress(movement, 200ms) : 1;
    pose.phase = now * (movement.is_in<movement::run>() ? 17.0F : 11.0F);
    if (movement.is_in<movement::run>())
        pose.lean = 0.2F;
    if (movement.is_in<movement::run>() || movement.is_in<movement::walk>() ||
        movement.is_in<movement::crouch_walk>())
        pose.stride = movement.is_in<movement::run>() ? 0.42F : 0.25F;

    const Pen pen = world.at(knight.position).scaled(knight.facing, 1);
    draw_shadow(world, {knight.position.x, 0}, 0.55F / (1 + (knight.position.y * 0.3F)));
    const float part = progress(knight.combat, 500ms);
    if (knight.combat.is_in<combat::defend>()) {
        pose.shield = progress(knight.combat, 60ms);
        pose.arm = -1.9F;
        pose.wrist = 3.8F;
    } else if (!knight.combat.is_in<combat::ready>()) {
        const bool special = knight.combat.is_in<combat::special>();
        const float trail =
            pose_swing(pose, part < 0.3F ? part / 0.6F : 0.5F + ((part - 0.3F) / 1.4F));
        draw_trail(pen, pose, trail, special ? gold : white);
        if (special) {
            pen.glow({0, 1}, 2, faded(gold, 0.6F * (1 - part)));
            pen.arc({part * 1.5F, 1.1F}, 1.3F, 0.25F * (1 - part), -0.9F, 0.9F, gold);
        }
    }
    draw_figure(pen, armour, pose);
}

void draw_checklist(const Pen& pen, const Dummy& dummy) {
    constexpr std::array<std::string_view, 6> moves{"Attack!",          "Jump attack!",
                                                    "Sneak attack!",    "Standing guard!",
                                                    "Crouching guard!", "Special!"};
    Vec2 place{120, 648};
    for (const std::string_view move : moves) {
        const bool done = dummy.verdicts.contains(move);
        pen.ring(place, 8, 2, done ? gold : faded(white, 0.4F));
        if (done)
            pen.disc(place, 5, gold);
        pen.text(place + Vec2{16, 0}, move.substr(0, move.size() - 1), 16,
                 done ? gold : faded(white, 0.6F), Align::left);
        place.x += 185;
    }
}

void draw_knight_scene(const Pen& pen, const Scene& any_scene, float now) {
    const auto& scene = dynamic_cast<const KnightScene&>(any_scene);
    const Machine& dummy = scene.dummy.machine;
    draw_yard(pen, now);
    draw_dummy(pen.at(Dummy::position), scene.dummy);
    draw_knight(pen, scene.knight, now);
    pen.tag(scene.knight.position + Vec2{0, 2.75F}, scene.knight.combat.state(), gold);
    pen.tag(scene.knight.position + Vec2{0, 2.4F}, scene.knight.movement.state());
    pen.tag(Dummy::position + Vec2{0.3F, 2.35F}, dummy.state());
    if (dummy.is_in<reeling>() || dummy.is_in<swinging>())
        pen.shout(Dummy::position + Vec2{2.2F, 1.9F + seconds(dummy.time_in_state())},
                  scene.dummy.verdict);
    draw_checklist(pen.pixels(), scene.dummy);
}

Pen knight_camera(const Pen& pixels, const Scene& /*scene*/) {
    return pixels.at({screen.x / 2, 570}).scaled(78, -78);
}

constexpr std::array<KeyHint, 7> knight_keys{
    {{"A", "", Action::left},
     {"D", "walk", Action::right},
     {"Shift", "run", Action::sprint},
     {"W", "jump", Action::up},
     {"S", "crouch", Action::down},
     {"I", "defend", Action::defend},
     {"J", "attack (quickly S, D, J: special)", Action::attack}}};

} // namespace

const SceneView knight_view{knight_camera, draw_knight_scene, knight_keys};

} // namespace demo
