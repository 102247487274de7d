#pragma once

// The JSON of the scenes' own types of data. No character's file includes this.

#include "common/colour.hpp"
#include "garden/player.hpp"
#include "heroine/heroine.hpp"
#include "keep/hit_stop.hpp"

#include <costate/saves.hpp>
#include <nlohmann/json.hpp>

#include <random>
#include <sstream>
#include <stdexcept>
#include <string>

namespace demo {

using Json = nlohmann::json;

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Vec2, x, y)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Colour, red, green, blue, alpha)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Fruit, position, picked)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Body, position, rise, facing)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Arrow, position, direction)

namespace keep {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Blow, damage, heavy, from)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Impact, position, heavy)
} // namespace keep

} // namespace demo

template <>
struct nlohmann::adl_serializer<std::minstd_rand> {
    static void to_json(json& text, const std::minstd_rand& dice) {
        text = (std::ostringstream{} << dice).str();
    }

    static void from_json(const json& text, std::minstd_rand& dice) {
        if (!(std::istringstream{text.get<std::string>()} >> dice))
            throw std::invalid_argument("the boss's dice are not a number");
    }
};
