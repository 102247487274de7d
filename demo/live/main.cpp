// Dodge the shots with the arrow keys, while you edit states.cpp.

#include "view/display.hpp"
#include "view/font.hpp"
#include "world.hpp"

#include <costate/live.hpp>
#include <costate/sfml.hpp>

#include <SFML/Graphics.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <exception>
#include <string>

using namespace costate;
using namespace std::chrono_literals;

namespace {

void print_now(const std::string& text) {
    std::puts(text.c_str());
    std::fflush(stdout);
}

std::string describe(const Reload& reload) {
    std::string text = reload.text;
    if (reload.outcome == Reload::Outcome::reloaded) {
        const std::chrono::duration<double, std::milli> took = reload.took;
        text.insert(std::min(text.find('\n'), text.size()),
                    fmt::format(", in {:.1f} ms", took.count()));
    }
    return text;
}

void draw(sf::RenderWindow& window, const Disc& disc) {
    sf::CircleShape shape{disc.radius};
    shape.setPosition({disc.x - disc.radius, disc.y - disc.radius});
    shape.setFillColor(sf::Color{(disc.colour << 8U) | 0xffU});
    window.draw(shape);
}

void draw(sf::RenderWindow& window, const sf::Font& font, const std::string& line, float y) {
#if SFML_VERSION_MAJOR >= 3
    sf::Text text{font, line, 14};
#else
    sf::Text text{line, font, 14};
#endif
    text.setPosition({8, y});
    window.draw(text);
}

/// Returns whether the window is to stay open.
bool handle_events(sf::RenderWindow& window, sfml::Bindings<Action>& keys) {
#if SFML_VERSION_MAJOR >= 3
    while (const auto event = window.pollEvent()) {
        if (event->is<sf::Event::Closed>())
            return false;
        keys.handle(*event);
    }
#else
    for (sf::Event event{}; window.pollEvent(event);) {
        if (event.type == sf::Event::Closed)
            return false;
        keys.handle(event);
    }
#endif
    return true;
}

void play() {
    World world;
    Saves saves{world.scheduler, world};
    Reloader reloader{saves, world};
    reloader.rebuild_on_save();

    std::string status = "Edit demo/live/states.cpp, and save it";
    // A mistake in a state stops its machine, and need not end the game.
    world.scheduler.on_error([&](const Fault& fault) {
        try {
            std::rethrow_exception(fault.error);
        } catch (const std::exception& error) {
            status = fmt::format("'{}' has stopped", fault.state);
            print_now(fmt::format("{}: {}", status, error.what()));
        }
    });

    sfml::Bindings<Action> keys{world.input};
    keys.bind(sf::Keyboard::Key::Left, Action::left);
    keys.bind(sf::Keyboard::Key::Right, Action::right);
    keys.bind(sf::Keyboard::Key::Up, Action::up);
    keys.bind(sf::Keyboard::Key::Down, Action::down);
    keys.bind(sf::Keyboard::Key::Escape, Action::quit);

    constexpr auto size = static_cast<unsigned>(World::size);
#if SFML_VERSION_MAJOR >= 3
    sf::RenderWindow window{sf::VideoMode{{size, size}}, "costate live"};
#else
    sf::RenderWindow window{sf::VideoMode{size, size}, "costate live"};
#endif
    window.setPosition({100, 100}); // SFML may otherwise leave it partly off the screen
    window.setFramerateLimit(60);
    sf::Font font;
    const bool has_font = demo::find_font(font, "");
    print_now("watching " STATES_FILE);

    FixedStep step{world.scheduler, 60};
    sf::Clock clock;
    while (handle_events(window, keys) && !world.input.take(Action::quit, 1s)) {
        if (const auto reload = reloader.poll()) {
            const std::string text = describe(*reload);
            print_now(text);
            status = text.substr(0, text.find('\n'));
        }
        step.advance(std::chrono::microseconds{clock.restart().asMicroseconds()});

        window.clear(sf::Color{24, 28, 38});
        for (const Shot& shot : world.shots)
            draw(window, shot.disc);
        draw(window, world.turret);
        draw(window, world.player);
        if (has_font) {
            const std::chrono::duration<double> played = world.scheduler.now();
            draw(window, font, fmt::format("{:.1f} s, {} hits", played.count(), world.hits), 6);
            draw(window, font, status, World::size - 24);
        }
        window.display();
    }
}

} // namespace

int main() try {
    if (!demo::open_display()) {
        std::fputs("costate-live: there is no display with OpenGL. Set DISPLAY, or use xvfb-run\n",
                   stderr);
        return 1;
    }
    play();
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
