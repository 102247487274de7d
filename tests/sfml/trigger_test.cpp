#include "pad.hpp"

#include <limits>

using namespace events;
using namespace pad;
using Catch::Matchers::ContainsSubstring;
using costate::sfml::Direction;
using costate::sfml::JoystickAxis;
using Axis = sf::Joystick::Axis;

TEST_CASE_METHOD(Pad, "a trigger uses its whole axis") {
    keys.bind(JoystickAxis{Axis::Z, Direction::whole}, Move::left);
    std::vector<float> values;
    for (const float position : {-100.0F, -50.0F, 0.0F, 50.0F, 100.0F, 120.0F, -80.0F}) {
        tick({stick(0, Axis::Z, position)});
        values.push_back(input.value(Move::left));
    }
    CHECK(values == std::vector<float>{0, 0.25F, 0.5F, 0.75F, 1, 1, 0});
    CHECK(edges == Edges{"3 +left", "7 -left"});
}

TEST_CASE_METHOD(Pad, "a trigger that was never reported, or is unplugged, is at rest") {
    keys.bind(JoystickAxis{Axis::Z, Direction::whole}, Move::left);
    tick({stick(0, Axis::X, 100), focus(false), focus(true)});
    tick({stick(0, Axis::Z, 100), stick(1, Axis::Z, 20)});
    tick({unplug(0)});
    tick({unplug(1), focus(false), focus(true)});
    CHECK(readings == Readings{{}, {100, 0, 0, 0}, {60, 0, 0, 0}, {}});
    CHECK(edges == Edges{"2 +left", "4 -left"});
}

TEST_CASE_METHOD(Pad, "a trigger counts where it is as focus returns") {
    keys.bind(JoystickAxis{Axis::Z, Direction::whole, 1}, Move::left);
    tick({stick(1, Axis::Z, 100), stick(0, Axis::Z, 100)});
    tick({focus(false), stick(1, Axis::Z, 50)});
    tick({focus(true)});
    tick({focus(false), stick(1, Axis::Z, -100)});
    tick({focus(true)});
    CHECK(readings == Readings{{100, 0, 0, 0}, {}, {75, 0, 0, 0}, {}, {}});
    CHECK(edges == Edges{"1 +left", "2 -left", "3 +left", "4 -left"});
}

TEST_CASE_METHOD(Pad, "a held trigger that is given another action waits until it moves") {
    keys.bind(JoystickAxis{Axis::Z, Direction::whole}, Move::left);
    tick({stick(0, Axis::Z, 100)});
    keys.unbind(Move::left);
    keys.bind(JoystickAxis{Axis::Z, Direction::whole}, Move::right);
    tick({stick(0, Axis::X, 100)});
    tick({stick(0, Axis::Z, 90)});
    CHECK(edges == Edges{"1 +left", "2 -left", "3 +right"});
}

TEST_CASE_METHOD(Pad, "a trigger or half an axis that could never work is refused") {
    JoystickAxis axis{Axis::Z, Direction::whole, 0, std::numeric_limits<float>::quiet_NaN()};
    CHECK_THROWS_WITH(keys.bind(axis, Move::left),
                      ContainsSubstring("a JoystickAxis has a dead zone of "
                                        "nan. Pass a part of the full travel"));
    axis = {Axis::Z, Direction::whole, 8};
    CHECK_THROWS_WITH(keys.bind(axis, Move::left), ContainsSubstring("Pass 0 to 7"));
    axis = {Axis::Z, Direction::plus, 0, 1};
    CHECK_THROWS_WITH(keys.bind(axis, Move::left), ContainsSubstring("a dead zone of 1"));
}
