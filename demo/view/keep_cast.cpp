#include "view/figure.hpp"
#include "view/keep_view.hpp"

#include <functional>
#include <map>

namespace demo::keep {
namespace {

constexpr Outfit hero_outfit{rgb(0xffd2a8), rgb(0x3fb6a8), rgb(0xe9e2cf),
                             rgb(0xe8743b), Hat::ponytail, Tool::sword};
constexpr Outfit guard_outfit{rgb(0xffd2a8), rgb(0xc8434f), rgb(0x8f98ad),
                              rgb(0xf0c05a), Hat::helmet,   Tool::spear};
constexpr Outfit boss_outfit{rgb(0x8d93ab), rgb(0x33304a), rgb(0x6c7089),
                             rgb(0xffb347), Hat::horns,    Tool::hammer};
constexpr Outfit hermit_outfit{rgb(0xf0c49c), rgb(0x8d7bb8), rgb(0x6a5a94),
                               rgb(0xd8c690), Hat::hood,     Tool::staff};
constexpr float boss_size = 1.9F;

float heading(const Fighter& fighter) {
    return std::atan2(fighter.facing.y, fighter.facing.x);
}

/// A pen at the fighter's feet, with `x` to the side that it faces.
Pen body_pen(const Pen& pen, const Fighter& fighter, float size) {
    return pen.at(fighter.position).scaled(fighter.facing.x < 0 ? -size : size, size);
}

Pen lying(const Pen& body) {
    return body.at({0.8F, 0.25F}).turned(pi / 2);
}

/// The feet follow the ground covered, so they keep step at any speed.
Pose walking(const Fighter& fighter) {
    return {.stride = 0.28F, .phase = (fighter.position.x * 3) + (fighter.position.y * 2)};
}

/// Progress for `pose_swing`, for a blow that lands after `wind_up`.
float swing_progress(const Machine& machine, Duration wind_up, Duration recovery) {
    const float after = seconds(machine.time_in_state() - wind_up);
    return after < 0 ? std::fmax(0.35F * progress(machine, wind_up), 0.5F + (after * 2))
                     : 0.5F + (0.5F * after / seconds(recovery));
}

void draw_warning(const Pen& pen, float radius, float part) {
    pen.disc({}, radius, faded(danger, 0.12F));
    pen.disc({}, radius * part, faded(danger, 0.2F));
    pen.ring({}, radius, 0.07F, faded(danger, 0.9F));
}

void draw_lane(const Pen& pen, float span, float half, float part) {
    pen.box({0, -half}, {span, half}, faded(danger, 0.16F));
    pen.box({0, -half}, {span * part, half}, faded(danger, 0.3F));
    pen.polygon({{span, -half}, {span + half, 0}, {span, half}}, faded(danger, 0.6F));
}

void draw_guard_marks(const Pen& pen, const Guard& guard) {
    const Pen ahead = pen.at(guard.position).turned(heading(guard));
    const Machine& machine = guard.machine;
    if (machine.is_in<patrol>() || machine.is_in<investigate>()) {
        const Colour colour = machine.is_in<patrol>() ? white : gold;
        ahead.slice({}, Guard::sight, -Guard::field_of_view, Guard::field_of_view,
                    faded(colour, 0.06F));
        ahead.arc({}, Guard::sight, 0.04F, -Guard::field_of_view, Guard::field_of_view,
                  faded(colour, 0.25F));
    } else if (machine.is_in<attack>() && machine.time_in_state() < Guard::wind_up) {
        draw_lane(ahead, Guard::lunge_length + 1, 0.5F, progress(machine, Guard::wind_up));
    } else if (machine.is_in<arriving>()) {
        ahead.glow({}, 1.6F, rgb(0xb877ff, 0.7F));
        ahead.ring({}, 1.4F - (0.7F * progress(machine, Guard::arrival_time)), 0.08F,
                   rgb(0xd9b3ff));
    }
}

void draw_boss_marks(const Pen& world, const Boss& boss) {
    const Pen pen = world.at(boss.position);
    const Machine& machine = boss.machine;
    const Duration time = machine.time_in_state();
    if (const float radius = boss.keep.hitbox.radius; radius > 0) {
        draw_warning(pen, radius, 1);
        for (const float offset : {0.0F, 2.1F, 4.2F}) {
            const float angle = offset - (seconds(time) * 14);
            for (const float tail : {0.4F, 0.8F, 1.3F})
                pen.arc({}, radius * 0.85F, 0.3F / (1 + tail), angle, angle + tail,
                        faded(gold, 0.4F));
        }
    } else if (machine.is_in<whirl>()) {
        draw_warning(pen, Boss::whirl_radius, progress(machine, Boss::wind_up));
    } else if (machine.is_in<charge>()) {
        draw_lane(pen.turned(heading(boss)), Boss::charge_length, Boss::charge_radius,
                  progress(machine, Boss::wind_up));
    } else if (machine.is_in<slam>() && time < Boss::slam_wind_up) {
        draw_warning(pen, Boss::slam_radius, progress(machine, Boss::slam_wind_up));
    } else if (machine.is_in<slam>()) {
        const float left = 1 - (seconds(time - Boss::slam_wind_up) / seconds(Boss::slam_recovery));
        pen.glow({}, Boss::slam_radius * 1.2F, faded(gold, 0.7F * left));
        pen.ring({}, Boss::slam_radius, 0.3F * left, faded(white, left));
        for (int i = 0; i < 11; ++i) {
            const Pen crack = pen.turned(static_cast<float>(i) * 0.57F);
            crack.polygon({{0.6F, -0.12F}, {2.2F + (1.6F * noise(i)), 0}, {0.6F, 0.12F}},
                          faded(ink, left));
        }
    } else if (machine.is_in<summon>()) {
        pen.glow({}, 1.5F + (2.5F * progress(machine, Boss::summon_time)), rgb(0xb877ff, 0.7F));
    }
}

void draw_hero(const Pen& pen, const Hero& hero, float now) {
    const Machine& machine = hero.machine;
    Pen body = body_pen(pen, hero, 1);
    Pose pose;
    float trail = 0;
    const auto pose_for = [&](const Swing& swing) {
        return pose_swing(pose, swing_progress(machine, swing.wind_up, swing.recovery));
    };
    if (machine.is_in<slash>()) {
        trail = pose_for(Hero::light);
    } else if (machine.is_in<smash>()) {
        trail = pose_for(Hero::heavy);
    } else if (machine.is_in<cleave>()) {
        pose.crouch = 0.5F;
        trail = pose_for(Hero::special);
    } else if (machine.is_in<dodge>()) {
        pose.crouch = 1;
        body =
            body.at({0, 0.7F}).turned(-2 * pi * progress(machine, Hero::dodge_time)).at({0, -0.7F});
    } else if (machine.is_in<hurt>()) {
        pose.lean = -0.45F;
    } else if (machine.is_in("fallen")) {
        body = lying(body);
    } else if (machine.is_in<victorious>()) {
        body = body.at({0, 0.5F * std::abs(std::sin(now * 7))});
        pose = {.arm = 1.1F, .wrist = 0.4F};
    } else if (machine.is_in<watching>()
                   ? hero.keep.story.machine.is_in<cutscene>() && hero.position != road_start
                   : steering(hero.keep.input) != Vec2{}) {
        pose = walking(hero);
    }
    draw_shadow(pen, hero.position, 0.55F);
    pen.at(hero.position).scaled(1, 0.4F).ring({}, 0.7F, 0.1F, faded(hero_outfit.shirt, 0.9F));
    draw_figure(body, hero_outfit, pose);
    draw_trail(body.scaled(1.3F, 1.1F), pose, trail, machine.is_in<smash>() ? gold : white);
}

void draw_guard(const Pen& pen, const Guard& guard) {
    const Machine& machine = guard.machine;
    Pen body = body_pen(pen, guard, 0.95F);
    Pose pose = walking(guard);
    pose.wrist = machine.is_in<patrol>() ? 2.3F : 1.5F;
    if (machine.is_in<attack>()) {
        const bool thrust = machine.time_in_state() >= Guard::wind_up;
        const float arm = thrust ? -0.2F : -0.9F - (1.5F * progress(machine, Guard::wind_up));
        pose = {.crouch = 0.35F, .lean = thrust ? 0.25F : -0.1F, .arm = arm, .wrist = 0.2F - arm};
    } else if (machine.is_in<flinch>()) {
        pose = {.lean = -0.5F};
    } else if (machine.is_in("fallen")) {
        const float size = std::fmin(1.0F, 5 * (1 - progress(machine, Guard::fade_time)));
        body = lying(body.scaled(size, size));
        pose = {.wrist = 2.3F};
    } else if (machine.is_in<arriving>()) {
        body = body.scaled(1, progress(machine, Guard::arrival_time));
    }
    draw_shadow(pen, guard.position, 0.55F);
    draw_figure(body, guard_outfit, pose);
}

void draw_boss(const Pen& pen, const Boss& boss) {
    const Machine& machine = boss.machine;
    const float time = seconds(machine.time_in_state());
    const bool striking = boss.keep.hitbox.radius > 0;
    Pen body = body_pen(pen, boss, boss_size);
    Pose pose;
    float trail = 0;
    if (machine.is_in<stalk>()) {
        pose = walking(boss);
        pose.phase /= boss_size;
    } else if (machine.is_in<whirl>()) {
        pose = {.crouch = 0.4F, .arm = striking ? -0.1F : -0.9F - (time * 2.5F), .wrist = 0.1F};
        body = body.scaled(striking && std::sin(time * 20) < 0 ? -1.0F : 1.0F, 1);
    } else if (machine.is_in<charge>()) {
        pose = walking(boss);
        pose.lean = 0.6F * progress(machine, Boss::wind_up);
    } else if (machine.is_in<slam>()) {
        trail = pose_swing(pose, swing_progress(machine, Boss::slam_wind_up, Boss::slam_recovery));
    } else if (machine.is_in<summon>() || machine.is_in<gloating>()) {
        pose = {.lean = -0.15F, .arm = 0.9F, .wrist = 0.4F + (0.15F * std::sin(time * 9))};
    } else if (machine.is_in<staggered>()) {
        pose = {.crouch = 0.4F, .lean = -0.5F, .arm = -1.3F, .wrist = 0.6F};
    } else if (machine.is_in<defeated>()) {
        body = lying(body);
    }
    Outfit outfit = boss_outfit;
    if (machine.is_in<enraged>()) {
        outfit.trim = danger;
        pen.glow(boss.position + Vec2{0, 1.6F}, 2.8F, faded(danger, 0.4F));
    }
    draw_shadow(pen, boss.position, 1.2F);
    body.at({0, 0.72F - (0.36F * pose.crouch)})
        .turned(-pose.lean - (0.3F * pose.crouch))
        .polygon({{0, 0.62F}, {-0.25F, 0.58F}, {-0.7F, -0.5F}, {0, -0.42F}}, rgb(0xb32d40));
    draw_figure(body, outfit, pose);
    draw_trail(body, pose, trail, danger);
    if (machine.is_in<staggered>())
        for (const float offset : {0.0F, 2.1F, 4.2F}) {
            const Vec2 orbit = polar(offset + (time * 9), 0.5F);
            body.disc({orbit.x - 0.3F, 1.95F + (orbit.y * 0.25F)}, 0.06F, gold);
        }
}

void draw_hermit(const Pen& pen) {
    draw_shadow(pen, hermit_place, 0.55F);
    draw_figure(pen.at(hermit_place).scaled(-1, 1), hermit_outfit,
                {.crouch = 0.15F, .arm = -0.5F, .wrist = 2.1F});
}

void draw_impact(const Pen& world, const HitStop& stop) {
    constexpr Duration spark_time = 250ms;
    if (stop.since_latest.elapsed() >= spark_time)
        return;
    const float part = seconds(stop.since_latest.elapsed()) / seconds(spark_time);
    const float size = stop.latest.heavy ? 1.5F : 0.9F;
    const Pen pen = world.at(stop.latest.position + Vec2{0, 1.1F}).scaled(size, size);
    pen.glow({}, 1, faded(white, 0.9F * (1 - part)));
    for (int i = 0; i < 9; ++i)
        pen.turned(static_cast<float>(i) * 0.7F)
            .polygon({{0.2F + (0.6F * part), -0.07F},
                      {0.7F + (0.5F * noise(i)) + (0.3F * part), 0},
                      {0.2F + (0.6F * part), 0.07F}},
                     faded(gold, 1.5F - (1.5F * part)));
}

void draw_state_names(const Pen& pen, const Keep& keep) {
    for (const Guard& guard : keep.guards)
        pen.tag(guard.position + Vec2{0, guard.machine.is_in("fallen") ? 1.1F : 2.35F},
                guard.machine.state(), guard.machine.is_in<attack>() ? gold : white);
    pen.tag(keep.boss.position + Vec2{0, keep.boss.standing() ? 4.4F : 2.2F},
            keep.boss.machine.state(), gold);
    pen.tag(keep.hero.position + Vec2{0, -0.7F}, keep.hero.machine.state());
}

} // namespace

void draw_cast(const Pen& pen, const Keep& keep, float now) {
    // Those further up the picture are further away, and are drawn first.
    std::multimap<float, std::function<void()>, std::greater<>> figures;
    const auto mark_slowed = [&](const Fighter& enemy) {
        if (keep.enemies.speed() >= 1 || !enemy.standing())
            return;
        const Pen feet = pen.at(enemy.position).scaled(enemy.radius, enemy.radius * 0.4F);
        feet.glow({}, 2.6F, faded(frost, 0.6F));
        feet.ring({}, 1.7F, 0.14F, frost);
    };
    draw_boss_marks(pen, keep.boss);
    mark_slowed(keep.boss);
    for (const Guard& guard : keep.guards) {
        draw_guard_marks(pen, guard);
        mark_slowed(guard);
        figures.emplace(guard.position.y, [&] { draw_guard(pen, guard); });
    }
    figures.emplace(hermit_place.y, [&] { draw_hermit(pen); });
    figures.emplace(keep.boss.position.y, [&] { draw_boss(pen, keep.boss); });
    figures.emplace(keep.hero.position.y, [&] { draw_hero(pen, keep.hero, now); });
    for (const auto& [depth, draw] : figures)
        draw();
    draw_impact(pen, keep.hit_stop);
    if (keep.menu.shows_state_names)
        draw_state_names(pen, keep);
}

} // namespace demo::keep
