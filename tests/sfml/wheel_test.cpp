#include "pad.hpp"

#include <limits>

using namespace events;
using namespace pad;
using costate::sfml::MouseWheel;

TEST_CASE_METHOD(Pad, "each notch of the wheel is a press and a release") {
    keys.bind(MouseWheel::up, Move::up);
    keys.bind(MouseWheel::down, Move::down);
    keys.bind(MouseWheel::left, Move::left);
    keys.bind(MouseWheel::right, Move::right);
    tick({wheel(1)});
    tick({wheel(-2)});
    tick({wheel(1, false), wheel(-1, false)});
    CHECK(edges == Edges{"1 +up", "1 -up", "2 +down", "2 -down", "2 +down", "2 -down", "3 +left",
                         "3 -left", "3 +right", "3 -right"});
    CHECK(readings == Readings(3));
}

TEST_CASE_METHOD(Pad, "fractions of a notch add up until the wheel turns back") {
    keys.bind(MouseWheel::up, Move::up);
    keys.bind(MouseWheel::down, Move::down);
    tick({wheel(0.75F)});
    tick({wheel(0), wheel(-0.5F, false), wheel(0.75F)});
    tick({wheel(0.5F), wheel(0.75F)});
    tick({wheel(-1)});
    tick({wheel(0.75F)});
    CHECK(edges == Edges{"2 +up", "2 -up", "3 +up", "3 -up", "4 +down", "4 -down"});
}

TEST_CASE_METHOD(Pad, "rounding does not make a notch late") {
    keys.bind(MouseWheel::up, Move::up);
    for (int step = 0; step < 200; ++step)
        tick({wheel(0.01F)});
    CHECK(edges == Edges{"100 +up", "100 -up", "200 +up", "200 -up"});
}

TEST_CASE_METHOD(Pad, "a notch does not release an action that a key holds") {
    keys.bind(MouseWheel::up, Move::up);
    keys.bind(MouseWheel::up, Move::left);
    keys.bind(sf::Keyboard::Key::W, Move::up);
    tick({key(sf::Keyboard::Key::W, true)});
    tick({wheel(1)});
    tick({key(sf::Keyboard::Key::W, false)});
    keys.unbind(Move::left);
    keys.bind(MouseWheel::up, Move::up);
    tick({wheel(1)});
    CHECK(edges == Edges{"1 +up", "2 +left", "2 -left", "3 -up", "4 +up", "4 -up"});
}

TEST_CASE_METHOD(Pad, "a notch is released though a stick is tilted too little to press") {
    using costate::sfml::Direction;
    keys.bind(MouseWheel::up, Move::up);
    keys.bind(costate::sfml::JoystickAxis{sf::Joystick::Axis::Y, Direction::minus}, Move::up);
    tick({stick(0, sf::Joystick::Axis::Y, -40)});
    tick({wheel(2)});
    tick({stick(0, sf::Joystick::Axis::Y, -50)});
    tick({wheel(1)});
    CHECK(edges == Edges{"2 +up", "2 -up", "2 +up", "2 -up", "3 +up"});
    CHECK(readings == Readings{{0, 0, 40, 0}, {0, 0, 40, 0}, {0, 0, 50, 0}, {0, 0, 50, 0}});
}

TEST_CASE_METHOD(Pad, "losing focus drops part of a notch, and the wheel is then ignored") {
    keys.bind(MouseWheel::up, Move::up);
    tick({wheel(0.5F), focus(false), wheel(1.5F)});
    tick({focus(true), wheel(0.5F)});
    tick({unplug(0), wheel(0.5F)});
    CHECK(edges == Edges{"3 +up", "3 -up"});
}

TEST_CASE_METHOD(Pad, "a wild delta gives at most 100 notches") {
    keys.bind(MouseWheel::up, Move::up);
    tick({wheel(std::numeric_limits<float>::quiet_NaN()),
          wheel(std::numeric_limits<float>::infinity())});
    tick({wheel(1e30F)});
    tick({wheel(0.5F)});
    Edges expected;
    for (int notch = 0; notch < 100; ++notch)
        expected.insert(expected.end(), {"2 +up", "2 -up"});
    CHECK(edges == expected);
}
