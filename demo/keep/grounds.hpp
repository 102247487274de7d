#pragma once

#include "common/vec2.hpp"

namespace demo::keep {

struct Area {
    Vec2 low;
    Vec2 high;

    [[nodiscard]] constexpr bool has(Vec2 place) const {
        return place.x >= low.x && place.x <= high.x && place.y >= low.y && place.y <= high.y;
    }
};

inline constexpr Area meadow{{-23, -6}, {-14.5F, 3}};
inline constexpr Area gateway{{-14.5F, -2.8F}, {-11.5F, -0.2F}};
inline constexpr Area yard{{-11.5F, -6}, {13.5F, 3}};

inline constexpr Vec2 road_start{-22.5F, -1.5F};
inline constexpr Vec2 road_end{-17, -1.5F};
inline constexpr Vec2 hermit_place{-15.4F, 0.6F};
inline constexpr Vec2 throne{11, -1.5F};

constexpr bool walkable(Vec2 place) {
    return meadow.has(place) || gateway.has(place) || yard.has(place);
}

} // namespace demo::keep
