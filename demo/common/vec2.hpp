#pragma once

#include <cmath>

namespace demo {

/// A place or a direction in world units. `y` points up.
struct Vec2 {
    float x = 0;
    float y = 0;

    friend constexpr bool operator==(Vec2, Vec2) = default;
    friend constexpr Vec2 operator+(Vec2 a, Vec2 b) { return {a.x + b.x, a.y + b.y}; }
    friend constexpr Vec2 operator-(Vec2 a, Vec2 b) { return {a.x - b.x, a.y - b.y}; }
    friend constexpr Vec2 operator*(Vec2 a, float k) { return {a.x * k, a.y * k}; }
};

constexpr float dot(Vec2 a, Vec2 b) {
    return (a.x * b.x) + (a.y * b.y);
}

inline float length(Vec2 a) {
    return std::sqrt(dot(a, a));
}

/// Whether `a` and `b` are less than `distance` apart.
constexpr bool nearer_than(float distance, Vec2 a, Vec2 b) {
    return dot(a - b, a - b) < distance * distance;
}

/// `a` with length 1, or zero if it has no length.
inline Vec2 unit(Vec2 a) {
    return a == Vec2{} ? a : a * (1 / length(a));
}

/// The point nearest to `a` in the rectangle from `-corner` to `corner`.
inline Vec2 inside(Vec2 corner, Vec2 a) {
    return {std::fmax(-corner.x, std::fmin(a.x, corner.x)),
            std::fmax(-corner.y, std::fmin(a.y, corner.y))};
}

} // namespace demo
