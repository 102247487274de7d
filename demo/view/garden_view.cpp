#include "garden/garden_scene.hpp"
#include "view/figure.hpp"
#include "view/scene_view.hpp"

#include <algorithm>
#include <array>

namespace demo {
namespace {

constexpr Colour flame = rgb(0xff7b2e);
constexpr Colour leaf = rgb(0x2f7d3b);
constexpr Colour berry = rgb(0xef4458);
constexpr Outfit gardener{rgb(0xffd2a8), rgb(0x4d9de0), rgb(0x35507a),
                          rgb(0x7a4a2a), Hat::straw,    Tool::basket};

void draw_lawn(const Pen& pen) {
    pen.box({-18, -11}, {18, 11}, rgb(0x3d6b45));
    for (int stripe = -9; stripe < 9; stripe += 2) {
        const float x = 2 * static_cast<float>(stripe);
        pen.box({x, -11}, {x + 2, 11}, rgb(0x41714a));
    }
    for (int i = 0; i < 170; ++i) {
        const Pen spot = pen.at({(noise(i) * 32) - 16, (noise(i + 500) * 17) - 8.5F});
        if (i % 6 != 0) {
            draw_tuft(spot, 0.12F, 0.24F, rgb(0x558a58));
            continue;
        }
        for (const float angle : {0.0F, 1.26F, 2.51F, 3.77F, 5.03F})
            spot.disc(polar(angle, 0.09F), 0.06F, i % 12 == 0 ? rgb(0xe9f0e0) : rgb(0xc9b6ee));
        spot.disc({}, 0.05F, gold);
    }
    const auto bush = [&](Vec2 place, int seed) {
        const float radius = 0.8F + (0.3F * noise(seed));
        pen.disc(place, radius, rgb(0x1f4430));
        pen.disc(place + Vec2{-0.12F, 0.15F}, radius * 0.68F, rgb(0x28543a));
    };
    for (int i = -14; i <= 14; ++i) {
        const float along = 1.2F * static_cast<float>(i);
        for (const float side : {-1.0F, 1.0F}) {
            bush({along, side * 9}, i + 50);
            bush({side * 16.6F, along}, i + 90);
        }
    }
}

void draw_reach(const Pen& pen, float radius, Colour colour, bool alarmed) {
    pen.disc({}, radius, faded(colour, alarmed ? 0.16F : 0.04F));
    const int dashes = static_cast<int>(radius * 12);
    for (int dash = 0; dash < dashes; ++dash) {
        const float step = 2 * pi / static_cast<float>(dashes);
        const float from = step * static_cast<float>(dash);
        pen.arc({}, radius, 0.05F, from, from + (step * 0.55F),
                faded(colour, alarmed ? 0.9F : 0.3F));
    }
}

void draw_fruit(const Pen& pen) {
    pen.disc({-0.09F, 0}, 0.28F, berry);
    pen.disc({0.09F, 0}, 0.28F, berry);
    pen.disc({-0.15F, 0.1F}, 0.07F, faded(white, 0.7F));
    pen.line({0, 0.22F}, {0.04F, 0.42F}, 0.06F, rgb(0x5b3a1e));
    pen.at({0.2F, 0.4F}).turned(0.5F).oval({}, {0.17F, 0.08F}, rgb(0x8fe06a));
}

/// How much of the fuse has burnt, or nothing if it is not burning.
std::optional<float> burnt(const Bomb& bomb) {
    if (bomb.machine.is_in<waiting>())
        return std::nullopt;
    return progress(bomb.machine, bomb.machine.is_in<lit>() ? Bomb::lit_time : Bomb::fuse_time);
}

void draw_bomb(const Pen& ground, const Bomb& bomb, float now) {
    const std::optional<float> burning = burnt(bomb);
    const float heat = burning.value_or(0);
    const float throb = heat * (0.5F + (0.5F * std::sin(heat * heat * 40)));
    draw_shadow(ground, {0, -0.55F}, 0.65F);
    const Pen pen = ground.scaled(1 + (0.12F * throb), 1 + (0.12F * throb)).turned(-0.4F);
    pen.rounded({-0.18F, 0.5F}, {0.18F, 0.76F}, 0.05F, rgb(0x8a93a6));
    pen.disc({}, 0.62F, mix(rgb(0x1d2130), rgb(0xc22f2a), throb * 0.8F));
    pen.disc({-0.08F, 0.06F}, 0.48F, faded(white, 0.06F));
    pen.arc({}, 0.42F, 0.1F, 2.2F, 3.1F, faded(white, 0.55F));

    const Vec2 bend{0.5F, 0.76F};
    const float end = pi - (2.5F * (1 - heat));
    pen.arc(bend, 0.5F, 0.09F, end, pi, rgb(0xe8d5a8));
    if (!burning)
        return;
    const Vec2 tip = bend + polar(end, 0.5F);
    pen.glow(tip, 0.75F, faded(flame, 0.8F));
    for (int spark = 0; spark < 10; ++spark) {
        const int seed = spark + (static_cast<int>(now * 30) * 10);
        const Vec2 ray = polar(noise(seed) * 2 * pi, 0.2F + (0.35F * noise(seed + 7)));
        pen.line(tip + ray * 0.5F, tip + ray, 0.045F, gold);
    }
    pen.disc(tip, 0.11F, white);
    ground.arc({}, Bomb::reach, 0.13F, pi / 2, (pi / 2) + (2 * pi * (1 - heat)), flame);
}

void draw_blast(const Pen& pen, float age) {
    constexpr float blast_time = 0.8F;
    if (age > blast_time)
        return;
    const float left = 1 - (age / blast_time);
    const float radius = Bomb::reach * (1 - (left * left * left * 0.8F));
    pen.glow({}, radius * 1.35F, faded(flame, left));
    pen.ring({}, radius, 0.22F * left, faded(gold, left));
    for (int i = 0; i < 11; ++i) {
        const float angle = static_cast<float>(i) * 2 * pi / 11;
        const float size = (0.55F + (0.4F * noise(i))) * std::sqrt(left);
        pen.disc(polar(angle, radius * 0.48F), size, mix(rgb(0x4a4448, 0), flame, std::sqrt(left)));
        pen.disc(polar(angle + 0.3F, radius * (0.75F + (0.45F * noise(i + 20)))), 0.1F * left, ink);
    }
    for (int i = 0; i < 7; ++i)
        pen.disc(polar(static_cast<float>(i) * 0.9F, radius * 0.24F), 0.75F,
                 faded(gold, left * left));
    pen.glow({}, 1.5F, faded(white, 1.6F * left * left));
}

void draw_jaw(const Pen& pen, Colour colour) {
    pen.at({0.55F, 0}).scaled(0.68F, 0.52F).slice({}, 1, 0, pi, colour);
    pen.line({0, 0.02F}, {1.18F, 0.02F}, 0.09F, mix(colour, berry, 0.7F));
    for (const float x : {0.35F, 0.6F, 0.85F, 1.08F})
        pen.polygon({{x - 0.08F, 0}, {x + 0.08F, 0}, {x, -0.2F}}, white);
    for (const Vec2 spot : {Vec2{0.3F, 0.25F}, Vec2{0.6F, 0.36F}, Vec2{0.87F, 0.22F}})
        pen.disc(spot, 0.06F, faded(white, 0.35F));
}

void draw_flytrap(const Pen& pen, const Flytrap& flytrap, float now) {
    const float time = seconds(flytrap.machine.time_in_state());
    float gape = 0.62F * std::fmin(1.0F, 0.2F + (time * 4)) + (0.05F * std::sin(now * 2));
    if (flytrap.machine.is_in<snap>())
        gape = 0.95F * (1 - std::pow(progress(flytrap.machine, Flytrap::snap_time), 4.0F));
    else if (flytrap.machine.is_in<chew>())
        gape = 0.1F * (1 - std::cos(time * 14));

    draw_shadow(pen, {0, -0.75F}, 0.9F);
    for (const float angle : {0.1F, 0.7F, pi - 0.7F, pi - 0.1F})
        pen.at({0, -0.7F}).turned(angle).oval({0.5F, 0}, {0.5F, 0.16F}, rgb(0x5cb85c));
    const Vec2 to_player = flytrap.player - flytrap.position;
    const Pen plant = pen.scaled(to_player.x < 0 ? -1.0F : 1.0F, 1);
    plant.arc({0.1F, -0.2F}, 0.55F, 0.17F, 2.3F, 4.4F, mix(leaf, rgb(0x5cb85c), 0.6F));
    const float look = std::clamp(std::atan2(to_player.y, std::abs(to_player.x)), -0.3F, 0.7F);
    const Pen head = plant.at({-0.3F, 0.25F}).turned(look);
    head.slice({}, 0.85F, -gape, gape, rgb(0x5e1426));
    draw_jaw(head.turned(-gape).scaled(1, -1), mix(flytrap.colour, ink, 0.18F));
    draw_jaw(head.turned(gape), flytrap.colour);
    head.disc({}, 0.17F, flytrap.colour);
}

void draw_player(const Pen& pen, const Player& player, float now) {
    Pose pose{.phase = now * 14, .arm = -1.0F, .wrist = -0.55F};
    Pen body = pen.at({0, -0.55F}).scaled(player.facing.x < 0 ? -0.8F : 0.8F, 0.8F);
    if (player.machine.is_in<fainted>()) {
        body = body.at({0.8F, 0.3F}).turned(pi / 2);
    } else if (player.machine.is_in<cheering>()) {
        body = body.at({0, 0.5F * std::abs(std::sin(now * 7))});
        pose.arm = 1.0F;
        pose.wrist = -2.5F;
    } else if (steering(player.input) != Vec2{}) {
        pose.stride = 0.3F;
    }
    draw_shadow(pen, {0, -0.55F}, 0.45F);
    draw_figure(body, gardener, pose);
}

void draw_score(const Pen& world, const Player& player) {
    const Pen pen = world.at({-15.3F, 7.3F});
    pen.rounded({-0.1F, -0.55F}, {7.7F, 0.55F}, 0.3F, faded(ink, 0.7F));
    for (int i = 0; i < Player::full_health; ++i)
        draw_heart(pen.at({0.55F + (0.85F * static_cast<float>(i)), 0}), i < player.health);
    const auto picked = std::ranges::count(player.fruit, true, &Fruit::picked);
    for (int i = 0; i < std::ssize(player.fruit); ++i) {
        const Pen slot = pen.at({3.55F + (0.85F * static_cast<float>(i)), -0.04F});
        if (i < picked)
            draw_fruit(slot.scaled(0.85F, 0.85F));
        else
            slot.ring({}, 0.25F, 0.06F, rgb(0x465063));
    }
}

void draw_words(const Pen& pen, const Garden& garden) {
    for (const Bomb& bomb : garden.bombs)
        pen.tag(bomb.position + Vec2{-0.2F, 1.6F}, bomb.machine.state(),
                burnt(bomb) ? gold : white);
    for (const Garden::Crater& crater : garden.craters)
        if (const float age = seconds(garden.now() - crater.made_at); age < 1)
            pen.shout(crater.position + Vec2{0, 0.8F + age}, "Boom!", faded(white, 3 - (3 * age)));
    for (const Flytrap& flytrap : garden.flytraps) {
        const Machine& machine = flytrap.machine;
        pen.tag(flytrap.position + Vec2{0, 1.75F}, machine.state(),
                machine.is_in<open>() ? white : gold);
        if (machine.is_in<chew>() && machine.time_in_state() < 1s)
            pen.shout(flytrap.position + Vec2{0, -1.4F}, "Chomp!");
    }
    const Machine& player = garden.player.machine;
    pen.tag(garden.player.position + Vec2{0, 1.5F}, player.state());
    if (player.is_in<cheering>())
        pen.shout({0, 3}, "All the fruit!");
    else if (player.is_in<fainted>())
        pen.shout({0, 3}, "Hold Backspace to turn back time, or press R");
}

void draw_garden_scene(const Pen& pen, const Scene& any_scene, float now) {
    const auto& scene = dynamic_cast<const GardenScene&>(any_scene);
    const Garden& garden = scene.garden();
    draw_lawn(pen);
    for (const Garden::Crater& crater : garden.craters) {
        pen.glow(crater.position, 1.7F, rgb(0x17130f, 0.9F));
        pen.oval(crater.position, {0.7F, 0.5F}, rgb(0x241c15));
    }
    for (const Bomb& bomb : garden.bombs) {
        const bool alarmed = burnt(bomb).has_value();
        draw_reach(pen.at(bomb.position), Bomb::reach, alarmed ? flame : white, alarmed);
    }
    for (const Flytrap& flytrap : garden.flytraps)
        draw_reach(pen.at(flytrap.position), Flytrap::reach, mix(flytrap.colour, white, 0.3F),
                   !flytrap.machine.is_in<open>());
    for (const Fruit& fruit : garden.player.fruit) {
        if (fruit.picked)
            continue;
        draw_shadow(pen, fruit.position + Vec2{0, -0.4F}, 0.33F);
        draw_fruit(
            pen.at(fruit.position + Vec2{0, 0.06F * std::sin((now * 3) + fruit.position.x)}));
    }
    for (const Flytrap& flytrap : garden.flytraps)
        draw_flytrap(pen.at(flytrap.position), flytrap, now);
    for (const Bomb& bomb : garden.bombs)
        draw_bomb(pen.at(bomb.position), bomb, now);
    for (const Garden::Crater& crater : garden.craters)
        draw_blast(pen.at(crater.position), seconds(garden.now() - crater.made_at));
    draw_player(pen.at(garden.player.position), garden.player, now);
    draw_words(pen, garden);
    draw_score(pen, garden.player);

    if (scene.rewinding()) {
        pen.box({-18, -11}, {18, 11}, rgb(0x3b5bdb, 0.25F));
        pen.line({-5, -7.6F}, {5, -7.6F}, 0.3F, faded(ink, 0.8F));
        pen.line({-5, -7.6F}, {-5 + (10 * scene.history_left()), -7.6F}, 0.18F, white);
        pen.shout({0, -6.8F}, "rewinding", white);
    }
}

Pen garden_camera(const Pen& pixels, const Scene& /*scene*/) {
    return pixels.at(screen * 0.5F).scaled(38, -38);
}

constexpr std::array<KeyHint, 5> garden_keys{
    {{"W", "", Action::up},
     {"A", "", Action::left},
     {"S", "", Action::down},
     {"D", "walk: pick the fruit, and stay alive", Action::right},
     {"Backspace", "hold to rewind", Action::rewind}}};

} // namespace

const SceneView garden_view{garden_camera, draw_garden_scene, garden_keys};

} // namespace demo
