#pragma once

#include "common/noise.hpp"
#include "view/canvas.hpp"

#include <cstdint>
#include <initializer_list>
#include <numbers>
#include <string_view>

namespace demo {

inline constexpr float pi = std::numbers::pi_v<float>;

constexpr Colour rgb(std::uint32_t hex, float alpha = 1) {
    const auto part = [&](unsigned shift) { return static_cast<float>(hex >> shift & 255U) / 255; };
    return {part(16), part(8), part(0), alpha};
}

constexpr Colour faded(Colour colour, float alpha) {
    return {colour.red, colour.green, colour.blue, colour.alpha * alpha};
}

constexpr Colour mix(Colour from, Colour to, float part) {
    const auto blend = [&](float a, float b) { return a + ((b - a) * part); };
    return {blend(from.red, to.red), blend(from.green, to.green), blend(from.blue, to.blue),
            blend(from.alpha, to.alpha)};
}

inline constexpr Colour white = rgb(0xffffff);
inline constexpr Colour ink = rgb(0x161a24);
inline constexpr Colour gold = rgb(0xffd166);

inline Vec2 polar(float angle, float radius) {
    return {std::cos(angle) * radius, std::sin(angle) * radius};
}

/// Draws shapes on a canvas, in coordinates of its own. A new pen works in pixels.
class Pen {
public:
    explicit Pen(Canvas& canvas) : canvas_(&canvas) {}

    [[nodiscard]] Pen at(Vec2 origin) const;
    [[nodiscard]] Pen turned(float angle) const;
    [[nodiscard]] Pen scaled(float x, float y) const;
    [[nodiscard]] Pen pixels() const { return Pen{*canvas_}; }
    [[nodiscard]] Vec2 to_pixels(Vec2 point) const;
    [[nodiscard]] Canvas& canvas() const { return *canvas_; }

    /// The corners must all be visible from the first.
    void polygon(std::initializer_list<Vec2> corners, Colour colour) const;
    void box(Vec2 low, Vec2 high, Colour colour) const { shade(low, high, colour, colour); }
    void shade(Vec2 low, Vec2 high, Colour at_low, Colour at_high) const;
    void rounded(Vec2 low, Vec2 high, float radius, Colour colour) const;
    void line(Vec2 from, Vec2 to, float width, Colour colour) const;
    void disc(Vec2 centre, float radius, Colour colour) const;
    void oval(Vec2 centre, Vec2 radii, Colour colour) const;
    void glow(Vec2 centre, float radius, Colour colour) const;
    void slice(Vec2 centre, float radius, float from, float to, Colour colour) const;
    void arc(Vec2 centre, float radius, float width, float from, float to, Colour colour) const;
    void ring(Vec2 centre, float radius, float width, Colour colour) const;

    /// Text is upright, and its size is in pixels.
    void text(Vec2 anchor, std::string_view words, unsigned size, Colour colour,
              Align align = Align::centre) const;

    /// A state's name on a dark plate.
    void tag(Vec2 centre, std::string_view words, Colour colour = white) const;

    /// Large words with a shadow.
    void shout(Vec2 centre, std::string_view words, Colour colour = gold) const;

private:
    void band(Vec2 centre, float inner, float outer, float from, float to, Colour inside,
              Colour outside) const;

    Canvas* canvas_;
    Vec2 origin_;
    Vec2 x_{1, 0};
    Vec2 y_{0, 1};
};

} // namespace demo
