#include "view/figure.hpp"
#include "view/keep_view.hpp"

namespace demo::keep {
namespace {

constexpr Colour masonry = rgb(0x69708a);
constexpr Colour mortar = rgb(0x2c3040);
constexpr Colour crimson = rgb(0x9c2a3a);
constexpr Colour torchlight = rgb(0xffa23e);
constexpr float wall_foot = 3.6F; // of the back wall
constexpr float wall_left = -14;  // of the wall with the gate
constexpr float wall_right = -12; // of the same
constexpr float yard_right = 14.3F;

/// Fills an area with staggered rows of stones.
void draw_stones(const Pen& pen, Area area, Vec2 size, Colour colour) {
    pen.box(area.low, area.high, mix(colour, ink, 0.38F));
    for (int row = 0; area.low.y + (size.y * static_cast<float>(row)) < area.high.y; ++row) {
        for (int column = -(row % 2);; ++column) {
            const float x = static_cast<float>(column) + (row % 2 == 0 ? 0 : 0.5F);
            const Vec2 corner = area.low + Vec2{size.x * x, size.y * static_cast<float>(row)};
            if (corner.x >= area.high.x)
                break;
            const Vec2 low{std::fmax(corner.x, area.low.x) + 0.03F, corner.y + 0.03F};
            const Vec2 high{std::fmin(corner.x + size.x, area.high.x) - 0.03F,
                            std::fmin(corner.y + size.y, area.high.y) - 0.03F};
            const Colour stone = mix(colour, ink, 0.16F * noise((row * 97) + column));
            pen.box(low, high, stone);
            pen.box({low.x, high.y - 0.05F}, high, mix(stone, white, 0.07F));
        }
    }
}

void draw_pine(const Pen& pen, Colour colour) {
    pen.box({-0.12F, 0}, {0.12F, 0.6F}, rgb(0x3d2b20));
    for (const float tier : {0.0F, 1.0F, 2.0F}) {
        const float foot = 0.5F + (0.75F * tier);
        const float half = 1.1F - (0.24F * tier);
        pen.polygon({{-half, foot}, {half, foot}, {0, foot + 1.4F}}, colour);
        pen.polygon({{0, foot}, {half, foot}, {0, foot + 1.4F}}, mix(colour, ink, 0.2F));
    }
}

void draw_meadow(const Pen& pen) {
    pen.shade({-25, -8}, {wall_left, 8}, rgb(0x3d6b45), rgb(0x2c503c));
    pen.shade({-25, 2.6F}, {wall_left, 8}, faded(ink, 0), ink);
    for (int i = 0; i < 70; ++i) {
        const Pen tuft = pen.at({-24.5F + (10 * noise(i)), -7 + (11 * noise(i + 300))});
        draw_tuft(tuft, 0.1F, 0.22F, rgb(0x558a58));
    }
    for (int i = 0; i < 14; ++i)
        pen.oval({-25 + (0.85F * static_cast<float>(i)), road_end.y},
                 {1.1F, 1.1F + (0.25F * noise(i))}, rgb(0x8c7654));
    for (int i = 0; i < 30; ++i)
        pen.oval({-24.5F + (10 * noise(i + 40)), -2.4F + (1.8F * noise(i + 90))}, {0.1F, 0.05F},
                 rgb(0x726044));
    for (int i = 0; i < 16; ++i) {
        const bool behind = i < 8;
        const float x = (behind ? -24.8F : -24.1F) + (1.3F * static_cast<float>(i % 8));
        draw_pine(pen.at({x, (behind ? 4.6F : 3.3F) + (0.5F * noise(i))}),
                  mix(rgb(behind ? 0x17352b : 0x2f7048), rgb(0x14302a), 0.35F * noise(i + 70)));
    }
}

// Moss and cracks in the yard's paving.
void draw_wear(const Pen& pen) {
    for (int i = 0; i < 44; ++i) {
        const Pen spot = pen.at({-11.5F + (25 * noise(i + 700)), -7 + (10 * noise(i + 800))});
        if (i % 2 == 0) {
            draw_tuft(spot, 0.1F, 0.2F, rgb(0x5c7d56));
        } else {
            const Pen crack = spot.turned(6 * noise(i));
            crack.line({}, {0.25F, 0.1F}, 0.03F, mortar);
            crack.line({0.25F, 0.1F}, {0.55F, -0.02F}, 0.03F, mortar);
        }
    }
}

void draw_barrel(const Pen& pen) {
    pen.oval({}, {0.52F, 0.15F}, faded(ink, 0.4F));
    pen.rounded({-0.4F, 0}, {0.4F, 1}, 0.2F, rgb(0x7a4f2c));
    for (const float y : {0.2F, 0.66F})
        pen.box({-0.41F, y}, {0.41F, y + 0.08F}, mortar);
    pen.oval({0, 0.92F}, {0.33F, 0.1F}, rgb(0x9a6a3e));
}

void draw_fire(const Pen& pen, float now) {
    pen.glow({0, 0.2F}, 2.4F + (0.1F * std::sin(now * 9)), faded(torchlight, 0.3F));
    const float sway = 0.07F * std::sin(now * 11);
    for (const float size : {1.0F, 0.55F}) {
        const Colour colour = size < 1 ? rgb(0xffeaa0) : rgb(0xff7b2e);
        const Pen flame = pen.scaled(size, size);
        flame.disc({0, 0.18F}, 0.21F, colour);
        flame.polygon({{-0.2F, 0.24F}, {0.2F, 0.24F}, {sway, 0.78F}}, colour);
    }
    pen.polygon({{-0.25F, 0.05F}, {-0.08F, -0.25F}, {0.08F, -0.25F}, {0.25F, 0.05F}}, ink);
    pen.line({0, -0.2F}, {0, -0.65F}, 0.1F, ink);
}

void draw_banner(const Pen& pen) {
    const auto cloth = {Vec2{0, -1.7F}, Vec2{0.6F, -2.1F}, Vec2{0.6F, 0}, Vec2{-0.6F, 0},
                        Vec2{-0.6F, -2.1F}};
    pen.at({0.1F, -0.1F}).polygon(cloth, faded(ink, 0.35F));
    pen.polygon(cloth, crimson);
    pen.line({-0.75F, 0}, {0.75F, 0}, 0.1F, gold);
    pen.arc({0, -0.65F}, 0.3F, 0.1F, pi - 0.3F, (2 * pi) + 0.3F, gold);
    pen.disc({0, -1}, 0.17F, gold);
}

void draw_back_wall(const Pen& pen, float now) {
    pen.box({wall_left, wall_foot}, {16, 8}, rgb(0x1c2238));
    draw_stones(pen, {{wall_right, wall_foot}, {16, 6.35F}}, {1.1F, 0.55F}, rgb(0x565c74));
    for (int i = 0; i < 14; ++i) {
        const float x = wall_right + 0.5F + (2 * static_cast<float>(i));
        draw_stones(pen, {{x, 6.35F}, {x + 1.1F, 6.9F}}, {1.1F, 0.55F}, masonry);
    }
    pen.shade({wall_right, wall_foot - 1}, {16, wall_foot}, faded(ink, 0), faded(ink, 0.5F));
    for (const float x : {-7.0F, -1.0F, 5.0F, 11.0F})
        draw_banner(pen.at({x, 6.1F}));
    for (const float x : {-10.0F, -4.0F, 2.0F, 8.0F})
        draw_fire(pen.at({x, 4.8F}), now + x);
}

void draw_throne(const Pen& pen, float now) {
    pen.box({wall_right, throne.y - 1.05F}, {throne.x, throne.y + 1.05F}, rgb(0xa8843f));
    pen.box({wall_right, throne.y - 0.93F}, {throne.x, throne.y + 0.93F}, rgb(0x2f3560));
    for (int i = 0; i < 10; ++i)
        pen.at({-10.5F + (2 * static_cast<float>(i)), throne.y})
            .polygon({{-0.55F, 0}, {0, -0.35F}, {0.55F, 0}, {0, 0.35F}}, rgb(0x3f4880));
    const Pen dais = pen.at(throne + Vec2{0.9F, 0});
    dais.rounded({-2.6F, -2.75F}, {3, 2.3F}, 0.4F, mortar);
    dais.rounded({-2.6F, -2.5F}, {3, 2.5F}, 0.4F, masonry);
    dais.rounded({-2, -1.95F}, {3, 2}, 0.3F, mix(masonry, ink, 0.4F));
    dais.rounded({-2, -1.75F}, {3, 2.1F}, 0.3F, mix(masonry, white, 0.12F));
    const Pen seat = dais.at({1, -0.2F});
    seat.rounded({-0.85F, 0}, {0.85F, 2.7F}, 0.3F, rgb(0xc79a3e));
    for (const float x : {-0.6F, 0.0F, 0.6F})
        seat.polygon({{x - 0.22F, 2.6F}, {x + 0.22F, 2.6F}, {x, 3.2F}}, rgb(0xc79a3e));
    seat.rounded({-0.62F, 0.8F}, {0.62F, 2.45F}, 0.25F, crimson);
    seat.rounded({-1, 0.55F}, {1, 1}, 0.15F, mix(crimson, white, 0.12F));
    for (const float y : {-1.6F, 2.6F})
        draw_fire(dais.at({-2.25F, y}), now + y);
}

// Its two leaves slide into the wall.
void draw_gate(const Pen& pen, float openness, float now) {
    const float low = gateway.low.y - 0.4F;
    const float high = gateway.high.y + 0.4F;
    const float middle = (low + high) / 2;
    for (const float side : {-1.0F, 1.0F}) {
        const Pen leaf = pen.at({-13, middle}).scaled(1, side).at({0, openness * (high - middle)});
        leaf.box({-0.45F, 0.02F}, {0.45F, high - middle}, rgb(0x7a4f2c));
        for (const float x : {-0.15F, 0.15F})
            leaf.box({x - 0.02F, 0.02F}, {x + 0.02F, high - middle}, rgb(0x4e321c));
        for (const float y : {0.25F, 1.1F})
            leaf.box({-0.5F, y}, {0.5F, y + 0.16F}, mortar);
    }
    for (const Area wall :
         {Area{{wall_left, -8}, {wall_right, low}}, Area{{wall_left, high}, {wall_right, 8}}}) {
        pen.box({wall_right, wall.low.y}, {wall_right + 0.45F, wall.high.y}, faded(ink, 0.3F));
        draw_stones(pen, wall, {1, 0.7F}, masonry);
        for (int i = 0; wall.low.y + (1.2F * static_cast<float>(i)) + 0.8F < wall.high.y; ++i) {
            for (const float x : {wall_left - 0.1F, wall_right - 0.4F}) {
                const Pen merlon = pen.at({x, wall.low.y + (1.2F * static_cast<float>(i))});
                merlon.box({}, {0.5F, 0.3F}, mix(masonry, ink, 0.45F));
                merlon.box({0, 0.2F}, {0.5F, 0.8F}, mix(masonry, white, 0.2F));
            }
        }
    }
    draw_fire(pen.at({-13, high + 1}), now);
    draw_fire(pen.at({-13, low - 0.4F}), now + 1);
}

} // namespace

void draw_grounds(const Pen& pen, const Keep& keep, float now) {
    draw_meadow(pen);
    draw_stones(pen, {{wall_left, -8}, {yard_right, wall_foot}}, {1.7F, 1.05F}, rgb(0x5a5762));
    draw_wear(pen);
    draw_throne(pen, now);
    draw_back_wall(pen, now);
    for (const float x : {-11.2F, -10.3F, 3.4F, 12.6F, 13.5F})
        draw_barrel(pen.at({x, 3.3F}));
    draw_stones(pen, {{yard_right, -8}, {16.3F, 8}}, {1, 0.7F}, masonry);
    draw_gate(pen, keep.gate, now);
}

} // namespace demo::keep
