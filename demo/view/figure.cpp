#include "view/figure.hpp"

#include <algorithm>

namespace demo {
namespace {

constexpr Colour steel = rgb(0xdfe7f0);
constexpr Colour bone = rgb(0xf1e6c8);
constexpr Colour wood = rgb(0x8a5a33);

float hip_height(const Pose& pose) {
    return 0.72F - (0.36F * pose.crouch);
}

void draw_leg(const Pen& pen, const Pose& pose, float side, Colour colour) {
    const Vec2 hip{0, hip_height(pose)};
    const float phase = pose.phase + (side > 0 ? 0 : pi);
    Vec2 foot{(side * 0.13F) + (std::sin(phase) * pose.stride),
              0.08F + (std::max(0.0F, std::cos(phase)) * pose.stride * 0.45F)};
    if (pose.airborne)
        foot = side > 0 ? Vec2{0.25F, 0.3F} : Vec2{-0.35F, 0.15F};
    const Vec2 leg = foot - hip;
    const float bend = std::sqrt(std::max(0.0F, 0.115F - (dot(leg, leg) / 4)));
    const Vec2 knee = hip + leg * 0.5F + unit({-leg.y, leg.x}) * bend;
    pen.line(hip, knee, 0.22F, colour);
    pen.line(knee, foot, 0.19F, colour);
    pen.line(foot, foot + Vec2{0.13F, 0}, 0.18F, mix(colour, ink, 0.5F));
}

void draw_head(const Pen& pen, const Outfit& outfit, const Pose& pose) {
    if (outfit.hat == Hat::ponytail) {
        const Vec2 tip{-0.55F - (pose.stride * 0.4F), pose.airborne ? 0.25F : -0.2F};
        pen.line({-0.3F, 0.15F}, tip, 0.2F, outfit.trim);
        pen.disc({-0.05F, 0.05F}, 0.32F, outfit.trim);
    }
    pen.disc({}, 0.28F, outfit.skin);
    pen.disc({0.14F, 0}, 0.04F, ink);
    switch (outfit.hat) {
    case Hat::straw:
        pen.slice({0, 0.14F}, 0.28F, 0, pi, gold);
        pen.line({-0.45F, 0.14F}, {0.45F, 0.14F}, 0.1F, rgb(0xe8b04a));
        break;
    case Hat::helmet:
        pen.arc({-0.22F, 0.16F}, 0.3F, 0.17F, 0.7F, 3.2F, outfit.trim);
        pen.disc({}, 0.31F, steel);
        pen.slice({}, 0.31F, 2.2F, 4.6F, mix(steel, ink, 0.18F));
        pen.line({0.04F, 0.02F}, {0.26F, 0.02F}, 0.08F, ink);
        break;
    case Hat::feather:
        pen.arc({-0.25F, 0.15F}, 0.28F, 0.1F, 0.8F, 2.9F, white);
        pen.slice({0, 0.12F}, 0.29F, 0, pi, outfit.trim);
        pen.line({-0.38F, 0.1F}, {0.42F, 0.16F}, 0.08F, outfit.trim);
        break;
    case Hat::tusks:
        pen.polygon({{-0.15F, 0.12F}, {-0.52F, 0.26F}, {-0.22F, -0.1F}}, outfit.skin);
        pen.line({0.06F, 0.1F}, {0.22F, 0.05F}, 0.04F, ink);
        pen.polygon({{0.14F, -0.2F}, {0.25F, -0.18F}, {0.29F, 0}}, white);
        break;
    case Hat::ponytail:
        pen.slice({0, 0.08F}, 0.29F, 0.25F, pi + 0.4F, outfit.trim);
        break;
    case Hat::hood:
        pen.polygon({{-0.05F, -0.12F}, {0.28F, -0.1F}, {0.2F, -0.62F}}, white);
        pen.arc({}, 0.28F, 0.16F, 0.7F, 4.5F, outfit.shirt);
        pen.polygon({{-0.05F, 0.35F}, {-0.55F, 0.25F}, {-0.3F, -0.1F}}, outfit.shirt);
        break;
    case Hat::horns:
        for (const float side : {-1.0F, 1.0F}) {
            const Pen horn = pen.scaled(side, 1);
            horn.polygon({{0.2F, 0.22F}, {0.26F, 0.04F}, {0.5F, 0.2F}, {0.4F, 0.3F}}, bone);
            horn.polygon({{0.38F, 0.28F}, {0.5F, 0.2F}, {0.47F, 0.62F}}, bone);
        }
        pen.disc({}, 0.31F, outfit.skin);
        pen.slice({}, 0.31F, 2.2F, 4.6F, mix(outfit.skin, ink, 0.25F));
        pen.line({0, 0.02F}, {0.24F, 0}, 0.12F, ink);
        pen.line({0.08F, 0.02F}, {0.21F, 0}, 0.05F, outfit.trim);
        break;
    }
}

// The pen is at the hand, with `x` along the tool.
void draw_tool(const Pen& pen, Tool tool) {
    switch (tool) {
    case Tool::basket:
        pen.arc({0.25F, 0}, 0.2F, 0.05F, pi / 2, 3 * pi / 2, wood);
        pen.slice({0.22F, 0}, 0.27F, -pi / 2, pi / 2, rgb(0xc08a4a));
        break;
    case Tool::sword:
        pen.polygon({{0.1F, -0.055F}, {1, -0.055F}, {1.17F, 0}, {1, 0.055F}, {0.1F, 0.055F}},
                    steel);
        pen.line({0.12F, -0.15F}, {0.12F, 0.15F}, 0.07F, gold);
        break;
    case Tool::club:
        pen.polygon({{-0.1F, -0.04F}, {0.8F, -0.16F}, {0.8F, 0.16F}, {-0.1F, 0.04F}}, wood);
        pen.disc({0.8F, 0}, 0.18F, wood);
        for (const float angle : {-1.5F, 0.0F, 1.5F})
            pen.at({0.8F, 0}).turned(angle).polygon({{0.15F, -0.06F}, {0.32F, 0}, {0.15F, 0.06F}},
                                                    steel);
        break;
    case Tool::bow:
        pen.line({-0.27F, -0.5F}, {-0.27F, 0.5F}, 0.02F, white);
        pen.arc({-0.6F, 0}, 0.6F, 0.07F, -1, 1, gold);
        break;
    case Tool::spear:
        pen.line({-0.6F, 0}, {1.05F, 0}, 0.07F, wood);
        pen.polygon({{0.98F, 0}, {1.12F, -0.1F}, {1.45F, 0}, {1.12F, 0.1F}}, steel);
        break;
    case Tool::staff:
        pen.line({-0.85F, 0}, {1, 0}, 0.08F, wood);
        pen.glow({1.08F, 0}, 0.6F, faded(gold, 0.6F));
        pen.disc({1.08F, 0}, 0.12F, gold);
        break;
    case Tool::hammer:
        pen.line({-0.2F, 0}, {0.9F, 0}, 0.08F, wood);
        pen.rounded({0.7F, -0.3F}, {1.05F, 0.3F}, 0.05F, mix(steel, ink, 0.35F));
        pen.box({0.7F, -0.07F}, {1.05F, 0.07F}, gold);
        break;
    }
}

} // namespace

void draw_figure(const Pen& pen, const Outfit& outfit, const Pose& pose) {
    const Pen torso = pen.at({0, hip_height(pose)}).turned(-pose.lean - (0.3F * pose.crouch));
    const Vec2 shoulder{0, 0.46F};
    const Vec2 far_hand =
        shoulder + polar(-1.75F + (std::sin(pose.phase) * pose.stride * 2), 0.45F);
    torso.line(shoulder, far_hand, 0.16F, mix(outfit.shirt, ink, 0.35F));
    draw_leg(pen, pose, -1, mix(outfit.legs, ink, 0.3F));
    draw_leg(pen, pose, 1, outfit.legs);
    torso.rounded({-0.24F, -0.1F}, {0.24F, 0.62F}, 0.15F, outfit.shirt);
    torso.box({-0.245F, 0.04F}, {0.245F, 0.13F}, outfit.trim);
    draw_head(torso.at({0.03F, 0.86F}), outfit, pose);

    const Vec2 hand = shoulder + polar(pose.arm, 0.47F);
    draw_tool(torso.at(hand).turned(pose.arm + pose.wrist), outfit.tool);
    torso.line(shoulder, hand, 0.17F, mix(outfit.shirt, white, 0.22F));
    torso.disc(hand, 0.1F, outfit.skin);

    if (pose.shield >= 0) {
        const Pen shield = torso.at({-0.2F + (0.72F * pose.shield), 0.2F + (0.25F * pose.shield)})
                               .scaled(0.8F, 0.85F + (0.4F * pose.shield));
        const auto outline = {Vec2{0, -0.45F}, Vec2{0.3F, -0.1F}, Vec2{0.3F, 0.32F},
                              Vec2{-0.3F, 0.32F}, Vec2{-0.3F, -0.1F}};
        shield.polygon(outline, gold);
        shield.scaled(0.8F, 0.83F).polygon(outline, outfit.trim);
        shield.disc({}, 0.08F, gold);
    }
}

void draw_shadow(const Pen& pen, Vec2 centre, float radius) {
    pen.oval(centre, {radius, radius * 0.28F}, faded(ink, 0.25F));
}

void draw_heart(const Pen& pen, bool is_full) {
    const Colour colour = rgb(is_full ? 0xff6b8b : 0x465063);
    pen.disc({-0.15F, 0.1F}, 0.18F, colour);
    pen.disc({0.15F, 0.1F}, 0.18F, colour);
    pen.polygon({{-0.3F, 0}, {0, -0.31F}, {0.3F, 0}, {0, 0.1F}}, colour);
}

void draw_tuft(const Pen& pen, float gap, float height, Colour colour) {
    for (const float x : {-gap, 0.0F, gap})
        pen.polygon({{x - 0.04F, 0}, {x + 0.04F, 0}, {x * 1.8F, height}}, colour);
}

float pose_swing(Pose& pose, float progress) {
    const float raise = std::clamp(progress / 0.35F, 0.0F, 1.0F);
    const float strike = std::clamp((progress - 0.35F) / 0.15F, 0.0F, 1.0F);
    const float recover = std::clamp((progress - 0.7F) / 0.3F, 0.0F, 1.0F);
    pose.arm = -0.9F + (2.7F * raise) - (1.8F * strike) - (0.9F * recover);
    pose.wrist = 1.5F - (0.9F * raise) - (0.5F * strike) + (1.4F * recover);
    pose.lean = (-0.12F * raise) + (0.37F * strike) - (0.25F * recover);
    return strike * std::clamp((0.8F - progress) / 0.3F, 0.0F, 1.0F);
}

void draw_trail(const Pen& pen, const Pose& pose, float strength, Colour colour) {
    constexpr int steps = 48;
    const Vec2 shoulder{0.1F, hip_height(pose) + 0.46F};
    for (int step = 0; step < steps; ++step) {
        const float age = static_cast<float>(step) / steps;
        const float from = pose.arm - pose.lean + (1.7F * age);
        const float width = 0.55F * (1 - age);
        pen.arc(shoulder, 1.65F - (width / 2), width, from, from + (1.7F / steps),
                faded(colour, 0.65F * strength * (1 - age)));
    }
}

} // namespace demo
