// Walk up to the bomb with the left and right arrow keys, and get away before it goes off.

#ifdef WITH_DEBUGGER
#include "debugger/window.hpp"
#endif
#ifdef WITH_SAVES
#include "save_file.hpp"
#endif

#include <costate/costate.hpp>
#include <costate/sfml.hpp>

#include <SFML/Graphics.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>

using namespace costate;
using namespace std::chrono_literals;

namespace {

enum class Action { left, right, save, load, quit };

struct World {
    float player_x = 200;
    float player_x_before = player_x; // where the latest tick found the player
    float bomb_x = 600;
    float bomb_radius = 24;
    sf::Color bomb_colour;

    [[nodiscard]] bool player_near() const { return std::abs(player_x - bomb_x) < 120; }

    void fields(auto& f) { // for saves
        f("player_x", player_x);
        f("player_x_before", player_x_before);
        f("bomb_radius", bomb_radius);
    }
};

State walking(World& world, Input<Action>& input) {
    co_await each_frame([&](float dt) {
        const float step = input.axis(Action::left, Action::right) * 300 * dt;
        world.player_x = std::clamp(world.player_x + step, 0.0F, 640.0F);
    });
}

State fuse(World& world);
State exploding(World& world);

State waiting(World& world) {
    world.bomb_colour = sf::Color{130, 140, 160};
    co_await until("player near", [&] { return world.player_near(); });
    co_yield fuse(world);
}

State fuse(World& world) {
    world.bomb_colour = sf::Color::Red;
    if (co_await within(2s, until("player away", [&] { return !world.player_near(); })))
        co_yield waiting(world);
    co_yield exploding(world);
}

State exploding(World& world) {
    world.bomb_colour = sf::Color::Yellow;
    co_await over(400ms,
                  [&](float progress) { world.bomb_radius = 24 + 96 * ease::out_cubic(progress); });
    world = World{}; // start again
    co_yield waiting(world);
}

void draw_disc(sf::RenderWindow& window, float x, float radius, sf::Color colour) {
    sf::CircleShape disc{radius};
    disc.setPosition({x - radius, 400 - radius});
    disc.setFillColor(colour);
    window.draw(disc);
}

/// Shows all of the game's 800 by 540 units, as large as fits in the window, and never stretched.
void keep_shape(sf::RenderWindow& window) {
    const sf::Vector2f pixels{window.getSize()};
    const float scale = std::min(pixels.x / 800, pixels.y / 540);
    if (scale > 0)
        window.setView(sf::View{{400, 270}, pixels / scale});
}

#ifdef WITH_SAVES
/// What a save keeps. A load sets the bomb's colour by replaying its state.
struct Kept {
    void fields(auto& f) {
        f("world", world);
        f("input", input);
        f("player", player);
        f("bomb", bomb);
    }

    World& world;
    Input<Action>& input;
    Machine& player;
    Machine& bomb;
};
#endif

} // namespace

int main() {
    World world; // before the machines, which refer to it
    Scheduler scheduler;
    FixedStep step{scheduler, 60}; // 60 ticks a second, however fast the window is drawn
    Input<Action> input{scheduler};
    sfml::Bindings<Action> keys{input};
    keys.bind(sf::Keyboard::Key::Left, Action::left);
    keys.bind(sf::Keyboard::Key::Right, Action::right);
    keys.bind(sf::Keyboard::Key::Escape, Action::quit);

    sf::Font font;
    sfml::Inspector inspector{scheduler, font};
    const Watch log = scheduler.observe([](const Transition& transition) {
        if (!transition.to.empty())
            fmt::print(stderr, "{} enters {}\n", transition.machine, transition.to);
    });
    Machine player{scheduler, "player"};
    Machine bomb{scheduler, "bomb"};
#ifdef WITH_SAVES
    Kept kept{world, input, player, bomb};
    Saves saves{scheduler, kept}; // before any state starts
    saves.states<walking, waiting, fuse, exploding>();
    keys.bind(sf::Keyboard::Key::F5, Action::save);
    keys.bind(sf::Keyboard::Key::F9, Action::load);
#endif
#ifdef WITH_DEBUGGER
    DebuggerWindow tools{scheduler};
#endif
    player.go(walking, world, input);
    bomb.go(waiting, world);

#if SFML_VERSION_MAJOR >= 3
    sf::RenderWindow window{sf::VideoMode{{800, 540}}, "starter"};
    const bool has_font = font.openFromFile(FONT_FILE);
#else
    sf::RenderWindow window{sf::VideoMode{800, 540}, "starter"};
    const bool has_font = font.loadFromFile(FONT_FILE);
#endif
    if (!has_font)
        fmt::print(stderr,
                   "The inspector has no font. Configure with -DFONT_FILE=<a .ttf file>.\n");
    window.setPosition({100, 100}); // SFML may otherwise leave it partly off the screen
    window.setFramerateLimit(120);

    sf::Clock clock;
    while (!input.take(Action::quit, 1s)) {
#if SFML_VERSION_MAJOR >= 3
        while (const auto event = window.pollEvent()) {
            if (event->is<sf::Event::Closed>())
                return 0;
            keys.handle(*event);
        }
#else
        for (sf::Event event{}; window.pollEvent(event);) {
            if (event.type == sf::Event::Closed)
                return 0;
            keys.handle(event);
        }
#endif
        std::chrono::microseconds elapsed{clock.restart().asMicroseconds()};
#ifdef WITH_DEBUGGER
        tools.update();
        if (tools.debugger.stopped()) // time stands still, but for a tick at each Step
            elapsed = tools.debugger.may_tick() ? 16'667us : 0us;
#endif
        step.advance(elapsed, [&] { world.player_x_before = world.player_x; });
#ifdef WITH_SAVES
        if (input.take(Action::save, 1s))
            save_file(saves, "starter.json");
        if (input.take(Action::load, 1s))
            load_file(saves, "starter.json");
#endif
        // A frame falls between two ticks, so this moves evenly on a screen of any rate.
        const float player_x = std::lerp(world.player_x_before, world.player_x, step.alpha());

        keep_shape(window);
        window.clear(sf::Color{30, 50, 45});
        draw_disc(window, world.bomb_x, world.bomb_radius, world.bomb_colour);
        draw_disc(window, player_x, 16, sf::Color::Cyan);
        inspector.draw(window, bomb);
        window.display();
    }
}
