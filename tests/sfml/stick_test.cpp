#include "pad.hpp"

#include <limits>

using namespace events;
using namespace pad;
using Catch::Matchers::ContainsSubstring;
using costate::sfml::JoystickStick;
using Axis = sf::Joystick::Axis;

TEST_CASE_METHOD(Pad, "a stick's dead zone is round") {
    bind_stick({.dead_zone = 0.25F});
    tick({stick(0, Axis::X, 20)});
    tick({stick(0, Axis::Y, -10)});
    tick({stick(0, Axis::Y, -20)}); // each axis alone is still inside
    tick({stick(0, Axis::X, -5), stick(0, Axis::Y, 90)});
    tick({stick(0, Axis::Y, 0)});
    tick({stick(0, Axis::X, -25)});
    CHECK(readings == Readings{{}, {}, {0, 20, 20, 0}, {5, 0, 0, 90}, {}, {}});
    CHECK(edges == Edges{"4 +down", "5 -down"});
}

TEST_CASE_METHOD(Pad, "a stick's diagonal is no longer than its straight") {
    bind_stick();
    tick({stick(0, Axis::X, 120)});
    tick({stick(0, Axis::Y, 100)});
    tick({stick(0, Axis::X, 0)});
    CHECK(readings == Readings{{0, 100, 0, 0}, {0, 71, 0, 71}, {0, 0, 0, 100}});
    CHECK(edges == Edges{"1 +right", "2 +down", "3 -right"});
}

TEST_CASE_METHOD(Pad, "a flick of a JoystickStick releases before it presses") {
    bind_stick();
    for (const float position : {-100.0F, 100.0F, -100.0F})
        tick({stick(0, Axis::X, position)});
    CHECK(edges == Edges{"1 +left", "2 -left", "2 +right", "3 -right", "3 +left"});
}

TEST_CASE_METHOD(Pad, "an action on every side of a JoystickStick stays down through a flick") {
    keys.bind(JoystickStick{}, Move::up, Move::up, Move::up, Move::up);
    for (const float position : {-100.0F, 100.0F, 0.0F})
        tick({stick(0, Axis::X, position)});
    CHECK(edges == Edges{"1 +up", "3 -up"});
}

TEST_CASE_METHOD(Pad, "the axes of two joysticks do not make one stick") {
    bind_stick();
    tick({stick(0, Axis::X, 12), stick(1, Axis::Y, 12)});
    tick({stick(0, Axis::X, 100), stick(1, Axis::X, 60)});
    tick({unplug(0)});
    tick({unplug(1)});
    tick({stick(0, Axis::Y, -80)}); // the next joystick 0 begins at rest
    CHECK(readings == Readings{{}, {0, 100, 0, 12}, {0, 60, 0, 12}, {}, {0, 0, 80, 0}});
    CHECK(edges == Edges{"2 +right", "4 -right", "5 +up"});
}

TEST_CASE_METHOD(Pad, "a stick can name its axes and its joystick") {
    bind_stick({Axis::U, Axis::V, 7});
    tick({stick(0, Axis::U, 100), stick(7, Axis::X, 100), stick(8, Axis::U, 100)});
    tick({stick(7, Axis::U, -60), stick(7, Axis::V, 80)});
    tick({stick(7, Axis::U, std::numeric_limits<float>::quiet_NaN())});
    CHECK(readings == Readings{{}, {60, 0, 0, 80}, {60, 0, 0, 80}});
}

TEST_CASE_METHOD(Pad, "a stick shares an action with a key and another stick") {
    bind_stick();
    bind_stick({Axis::U, Axis::V});
    keys.bind(sf::Keyboard::Key::A, Move::left);
    tick({stick(0, Axis::X, -60)});
    tick({key(sf::Keyboard::Key::A, true), stick(0, Axis::X, 0)});
    tick({stick(0, Axis::U, -70), key(sf::Keyboard::Key::A, false)});
    tick({stick(0, Axis::U, 0)});
    CHECK(readings == Readings{{60, 0, 0, 0}, {100, 0, 0, 0}, {70, 0, 0, 0}, {}});
    CHECK(edges == Edges{"1 +left", "4 -left"});
}

TEST_CASE_METHOD(Pad, "unbinding one side of a stick leaves the others") {
    bind_stick();
    tick({stick(0, Axis::X, -60), stick(0, Axis::Y, -60)});
    keys.unbind(Move::left);
    tick({stick(0, Axis::X, -70)});
    tick({stick(0, Axis::X, 70)});
    CHECK(readings == Readings{{60, 0, 60, 0}, {0, 0, 60, 0}, {0, 70, 60, 0}});
    CHECK(edges == Edges{"1 +left", "1 +up", "2 -left", "3 +right"});
}

TEST_CASE_METHOD(Pad, "binding a stick again replaces its dead zone") {
    bind_stick();
    bind_stick({.dead_zone = 0.4F});
    tick({stick(0, Axis::X, 30)});
    tick({stick(0, Axis::X, 45)});
    CHECK(readings == Readings{{}, {0, 45, 0, 0}});
}

TEST_CASE_METHOD(Pad, "a stick counts where it is as focus returns") {
    bind_stick();
    tick({stick(2, Axis::X, 100)});
    tick({focus(false)});
    tick({focus(true)});
    tick({focus(false), stick(2, Axis::X, 0), stick(2, Axis::Y, -80)});
    tick({focus(true)});
    tick({focus(false), unplug(2)});
    tick({focus(true)});
    CHECK(readings == Readings{{0, 100, 0, 0}, {}, {0, 100, 0, 0}, {}, {0, 0, 80, 0}, {}, {}});
    CHECK(edges == Edges{"1 +right", "2 -right", "3 +right", "4 -right", "5 +up", "6 -up"});
}

TEST_CASE_METHOD(Pad, "a stick that could never work is refused, and nothing is bound") {
    for (const float dead_zone : {std::numeric_limits<float>::quiet_NaN(), -0.1F, 1.0F, 15.0F})
        CHECK_THROWS_WITH(bind_stick({.dead_zone = dead_zone}),
                          ContainsSubstring("at least 0 and below 1"));
    CHECK_THROWS_WITH(bind_stick({.joystick = 8}),
                      ContainsSubstring("a JoystickStick names joystick 8, which SFML does not "
                                        "have. Pass 0 to 7, or sfml::any_joystick"));
    CHECK_THROWS_WITH(bind_stick({.x = Axis::Y}), ContainsSubstring("Pass two different axes"));
    CHECK_THROWS_AS(bind_stick({.y = Axis::X}), costate::Error);
    tick({stick(0, Axis::X, 100), stick(0, Axis::Y, 100)});
    CHECK(readings == Readings{Amounts{}});
}
