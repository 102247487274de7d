#include "view/figure.hpp"
#include "view/keep_view.hpp"

#include <fmt/format.h>

namespace demo::keep {
namespace {

constexpr Colour unlit = rgb(0x465063);
constexpr Colour pale = rgb(0x9aa5bb);

void draw_panel(const Pen& pen, Vec2 low, Vec2 high) {
    pen.rounded(low - Vec2{2, 2}, high + Vec2{2, 2}, 14, rgb(0xa8843f));
    pen.rounded(low, high, 12, ink);
}

void draw_hearts(const Pen& pen, const Hero& hero) {
    pen.rounded({0, -21}, {(30 * Hero::full_health) + 18, 21}, 11, faded(ink, 0.8F));
    for (int i = 0; i < Hero::full_health; ++i) {
        const Pen heart = pen.at({24 + (30 * static_cast<float>(i)), 0}).scaled(36, -36);
        draw_heart(heart, i < hero.health.get());
    }
}

void draw_hourglass(const Pen& pen, const Machine& machine) {
    float sand = 1;
    if (machine.is_in<running>())
        sand = 1 - progress(machine, Hourglass::running_time);
    else if (machine.is_in<refilling>())
        sand = progress(machine, Hourglass::refill_time);
    const Colour colour = machine.is_in<refilling>() ? pale : frost;
    pen.rounded({0, -21}, {136, 21}, 11, faded(ink, 0.8F));
    for (const float side : {-1.0F, 1.0F}) {
        const Pen bulb = pen.at({24, 0}).scaled(1, side);
        const float part = std::sqrt(side < 0 ? sand : 1 - sand);
        bulb.polygon({{0, 0}, {-10, 13}, {10, 13}}, unlit);
        bulb.scaled(part, part).polygon({{0, 0}, {-10, 13}, {10, 13}}, colour);
        bulb.line({-10, 14}, {10, 14}, 3, gold);
    }
    pen.line({50, 0}, {120, 0}, 8, unlit);
    pen.line({50, 0}, {50 + (70 * sand), 0}, 8, colour);
}

void draw_boss_health(const Pen& pen, const Boss& boss) {
    const auto along = [](int health) {
        return 100 + (320 * static_cast<float>(health) / Boss::full_health);
    };
    pen.rounded({0, -21}, {436, 21}, 11, faded(ink, 0.8F));
    pen.text({16, 0}, "warlord", 17, gold, Align::left);
    pen.box({along(0), -7}, {along(Boss::full_health), 7}, unlit);
    pen.box({along(0), -7}, {along(boss.health.get()), 7}, danger);
    pen.line({along(Boss::enraged_health), -9}, {along(Boss::enraged_health), 9}, 2, white);
}

void draw_dialogue(const Pen& pen, const Story& story) {
    draw_panel(pen, {-380, -58}, {380, 58});
    pen.text({-356, -34}, story.speaker, 16, gold, Align::left);
    pen.text({-356, -3}, story.words, 22, white, Align::left);
    if (!story.machine.is_in<question>()) {
        pen.text({356, 36}, "J  next", 14, pale, Align::right);
        return;
    }
    for (std::size_t i = 0; i < Story::answers.size(); ++i)
        pen.text({-356 + (280 * static_cast<float>(i)), 33},
                 fmt::format("{}  {}", i + 1, Story::answers[i]), 17, frost, Align::left);
    pen.line({236, 33}, {356, 33}, 6, unlit);
    pen.line({236, 33}, {356 - (120 * progress(story.machine, Story::answer_time)), 33}, 6, gold);
}

void draw_ending(const Pen& pen, std::string_view words) {
    draw_panel(pen, {-180, -46}, {180, 46});
    pen.shout({0, -12}, words);
    pen.text({0, 24}, "R to play again", 14, pale);
}

void draw_menu(const Pen& pen, const Menu& menu) {
    pen.box(screen * -0.5F, screen * 0.5F, faded(ink, 0.55F));
    draw_panel(pen, {-180, -110}, {180, 110});
    pen.shout({0, -72}, "Paused");
    const auto draw_item = [&](Menu::Item item, float y, std::string_view words) {
        const bool selected = menu.selected == item;
        pen.rounded({-150, y - 19}, {150, y + 19}, 8, selected ? gold : rgb(0x363e52));
        pen.text({0, y}, words, 19, selected ? ink : white);
    };
    draw_item(Menu::Item::resume, -16, "Resume");
    draw_item(Menu::Item::state_names, 32,
              menu.shows_state_names ? "State names: shown" : "State names: hidden");
    pen.text({0, 82}, "W and S to move, J to choose", 14, pale);
}

} // namespace

void draw_overlay(const Pen& pen, const Keep& keep) {
    constexpr float top = 78;
    constexpr Vec2 caption{screen.x / 2, 596};
    if (keep.enemies.speed() < 1) {
        pen.shade({}, {screen.x, 220}, faded(frost, 0.3F), faded(frost, 0));
        pen.shade({0, screen.y - 220}, screen, faded(frost, 0), faded(frost, 0.3F));
    }
    draw_hearts(pen.at({16, top}), keep.hero);
    if (keep.hourglass.machine.running())
        draw_hourglass(pen.at({284, top}), keep.hourglass.machine);
    if (!keep.boss.machine.is_in<waiting>())
        draw_boss_health(pen.at({screen.x - 452, top}), keep.boss);
    if (!keep.story.words.empty())
        draw_dialogue(pen.at(caption), keep.story);
    if (keep.hero.machine.is_in<victorious>())
        draw_ending(pen.at(caption), "The keep is yours!");
    else if (keep.hero.machine.is_in("fallen"))
        draw_ending(pen.at(caption), "You have fallen");
    if (keep.menu.machine.is_in<open>())
        draw_menu(pen.at(screen * 0.5F), keep.menu);
}

} // namespace demo::keep
