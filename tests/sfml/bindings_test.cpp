#include "events.hpp"
#include "support/catch.hpp"

#include <costate/costate.hpp>
#include <costate/sfml.hpp>

#include <map>
#include <string>
#include <vector>

using namespace costate;
using namespace events;
using namespace std::chrono_literals;
using sfml::Direction;
using sfml::JoystickAxis;
using sfml::JoystickButton;
using Key = sf::Keyboard::Key;
using Axis = sf::Joystick::Axis;

namespace {

enum class Action { up, down };
using Log = std::vector<std::string>;

/// Logs the presses and releases that a machine sees, with the number of their tick.
struct Player {
    Task<> watch(Action action, std::string_view name) {
        for (;;) {
            const auto edge = co_await race(input.pressed(action), input.released(action));
            log.push_back(std::to_string(ticks) + (edge.index() == 0 ? " +" : " -") +
                          std::string(name));
        }
    }

    State watching() { co_await all(watch(Action::up, "up"), watch(Action::down, "down")); }

    /// Handles `batch`, and then ticks.
    void tick(const std::vector<sf::Event>& batch = {}) {
        for (const sf::Event& event : batch)
            keys.handle(event);
        ++ticks;
        scheduler.tick(10ms);
    }

    /// Plays ticks 1 to `last`, and returns a mark for each: `#` if `up` is held in it.
    std::string play(int last, std::map<int, std::vector<sf::Event>> batches) {
        std::string held;
        while (ticks < last) {
            tick(batches[ticks + 1]);
            held += input.down(Action::up) ? '#' : '.';
        }
        return held;
    }

    Scheduler scheduler;
    Input<Action> input{scheduler};
    sfml::Bindings<Action> keys{input};
    Log log;
    int ticks = 0;
    Machine machine = scheduler.spawn(watching());
};

} // namespace

TEST_CASE_METHOD(Player, "keys, mouse buttons and joystick buttons feed only their own action") {
    // All three have the number 0.
    keys.bind(Key::A, Action::up);
    keys.bind(sf::Mouse::Button::Left, Action::down);
    tick({button(0, 0, true), key(Key::B, true), key(Key::Unknown, true)});
    tick({key(Key::A, true), key(Key::A, false)});
    tick({mouse(sf::Mouse::Button::Left, true)});
    tick({mouse(sf::Mouse::Button::Right, false)});
    tick({mouse(sf::Mouse::Button::Left, false)});
    keys.bind(JoystickButton{7}, Action::up);
    tick({button(3, 7, true), button(3, 7, false)});
    CHECK(log == Log{"2 +up", "2 -up", "3 +down", "5 -down", "6 +up", "6 -up"});
}

#if COSTATE_DETAIL_HAS_SCANCODES
TEST_CASE_METHOD(Player, "a scancode binds a key by its place") {
    keys.bind(sf::Keyboard::Scan::W, Action::up);
    tick({key(Key::W, true)});
    tick({scancode(sf::Keyboard::Scan::W, true)});
    tick({scancode(sf::Keyboard::Scan::W, false)});
    CHECK(log == Log{"2 +up", "3 -up"});
}
#endif

TEST_CASE_METHOD(Player, "one key can have two actions, and binding it again changes nothing") {
    keys.bind(Key::W, Action::up);
    keys.bind(Key::W, Action::down);
    tick({key(Key::W, true)});
    keys.bind(Key::W, Action::up);
    tick({key(Key::W, true)});
    tick({key(Key::W, false)});
    CHECK(log == Log{"1 +up", "1 +down", "3 -up", "3 -down"});
}

TEST_CASE_METHOD(Player, "key repeat is not a press") {
    keys.bind(Key::W, Action::up);
    tick({key(Key::W, true)});
    for (int repeat = 0; repeat < 20; ++repeat) {
        tick();
        tick({key(Key::W, true)});
    }
    tick({key(Key::W, false)});
    CHECK(log == Log{"1 +up", "42 -up"});
}

TEST_CASE_METHOD(Player, "key repeat does not press again what was cleared") {
    keys.bind(Key::W, Action::up);
    tick({key(Key::W, true)});
    input.clear();
    tick({key(Key::W, true)});
    tick({key(Key::W, false), key(Key::W, true)});
    CHECK(log == Log{"1 +up", "3 +up"});
}

TEST_CASE_METHOD(Player, "an action with two sources is down while either is") {
    keys.bind(Key::W, Action::up);
    keys.bind(Key::Up, Action::up);
    keys.bind(JoystickAxis{Axis::Y, Direction::minus}, Action::up);
    const bool with_stick = GENERATE(false, true);
    const auto second = [&](bool down) {
        return with_stick ? stick(0, Axis::Y, down ? -100.0F : 0.0F) : key(Key::Up, down);
    };
    CHECK(play(9, {{1, {key(Key::W, true)}},
                   {3, {second(true)}},
                   {5, {key(Key::W, false)}},
                   {8, {second(false)}}}) == "#######..");
    CHECK(log == Log{"1 +up", "8 -up"});
}

TEST_CASE_METHOD(Player, "losing focus releases a key whose release never arrives") {
    keys.bind(Key::W, Action::up);
    CHECK(play(13, {{1, {key(Key::W, true)}},
                    {5, {focus(false)}},
                    {9, {focus(true)}},
                    {12, {key(Key::W, true)}}}) == "####.......##");
    CHECK(log == Log{"1 +up", "5 -up", "12 +up"});
}

TEST_CASE_METHOD(Player, "joysticks are ignored while another window has the focus") {
    keys.bind(JoystickButton{0}, Action::up);
    keys.bind(JoystickAxis{Axis::Y, Direction::plus}, Action::down);
    tick({stick(1, Axis::Y, 100)});
    tick({focus(false)});
    tick({stick(1, Axis::Y, 90), button(1, 0, true)});
    tick({focus(true), button(1, 0, false)});
    tick({stick(1, Axis::Y, 95)});
    CHECK(log == Log{"1 +down", "2 -down", "4 +down"});
}

TEST_CASE_METHOD(Player, "a stick gives amounts, and nothing inside its dead zone") {
    keys.bind(JoystickAxis{Axis::Y, Direction::minus}, Action::up);
    keys.bind(JoystickAxis{.axis = Axis::Y, .dead_zone = 0.3F}, Action::down);
    std::vector<float> readings;
    for (const float position : {-10.0F, -25.0F, -75.0F, -37.5F, 25.0F, 50.0F, 120.0F}) {
        tick({stick(0, Axis::Y, position), stick(0, Axis::X, 100)});
        readings.push_back(input.axis(Action::up, Action::down));
    }
    CHECK(readings == std::vector<float>{0, -0.25F, -0.75F, -0.375F, 0, 0.5F, 1});
    CHECK(log == Log{"3 +up", "5 -up", "6 +down"});
}

TEST_CASE_METHOD(Player,
                 "a flick across the centre releases one side before it presses the other") {
    keys.bind(JoystickAxis{Axis::Y, Direction::minus}, Action::up);
    keys.bind(JoystickAxis{Axis::Y, Direction::plus}, Action::down);
    for (const float position : {-100.0F, 100.0F, -100.0F})
        tick({stick(0, Axis::Y, position)});
    CHECK(log == Log{"1 +up", "2 -up", "2 +down", "3 -down", "3 +up"});
}

TEST_CASE_METHOD(Player, "an action on both sides of a stick stays down through a flick") {
    keys.bind(JoystickAxis{Axis::Y, Direction::minus}, Action::up);
    keys.bind(JoystickAxis{Axis::Y, Direction::plus}, Action::up);
    for (const float position : {-100.0F, 100.0F, 0.0F})
        tick({stick(0, Axis::Y, position)});
    CHECK(log == Log{"1 +up", "3 -up"});
}

TEST_CASE_METHOD(Player, "a binding can name one joystick") {
    keys.bind(JoystickButton{.button = 0, .joystick = 1}, Action::up);
    tick({button(0, 0, true), button(sf::Joystick::Count, 0, true)});
    tick({button(1, 0, true)});
    CHECK(log == Log{"2 +up"});
}

TEST_CASE_METHOD(Player, "unplugging a joystick releases what it held, and nothing else") {
    keys.bind(Key::W, Action::up);
    keys.bind(JoystickButton{0}, Action::up);
    keys.bind(JoystickAxis{Axis::Y, Direction::plus}, Action::down);
    tick({key(Key::W, true), button(0, 0, true), stick(0, Axis::Y, 100), stick(1, Axis::Y, 60)});
    tick({unplug(0)});
    CHECK(input.value(Action::down) == 0.6F);
    tick({unplug(1)});
    tick({key(Key::W, false)});
    CHECK(log == Log{"1 +up", "1 +down", "3 -down", "4 -up"});
}

TEST_CASE_METHOD(Player, "unbind releases the action and forgets only its sources") {
    keys.bind(Key::W, Action::up);
    keys.bind(Key::W, Action::down);
    tick({key(Key::W, true)});
    keys.unbind(Action::up);
    keys.bind(Key::I, Action::up);
    tick();
    tick({key(Key::W, false), key(Key::W, true)});
    tick({key(Key::I, true)});
    CHECK(log == Log{"1 +up", "1 +down", "2 -up", "3 -down", "3 +down", "4 +up"});
}
