#include "view/window.hpp"

#include "play/errors.hpp"
#include "view/canvas.hpp"
#include "view/controls.hpp"
#include "view/picture.hpp"

#include <SFML/Graphics/RenderWindow.hpp>

#include <algorithm>
#include <optional>

namespace demo {
namespace {

constexpr double slowest = 1.0 / 16;
constexpr double fastest = 8;
constexpr unsigned most_frames_a_second = 120;

#if SFML_VERSION_MAJOR >= 3

void open_window(sf::RenderWindow& window, sf::Vector2u size, const sf::ContextSettings& settings) {
    window.create(sf::VideoMode{size}, "costate", sf::State::Windowed, settings);
}

std::optional<sf::Event> next_event(sf::Window& window) {
    return window.pollEvent();
}

bool is_close(const sf::Event& event) {
    return event.is<sf::Event::Closed>();
}

#else

void open_window(sf::RenderWindow& window, sf::Vector2u size, const sf::ContextSettings& settings) {
    window.create(sf::VideoMode{size.x, size.y}, "costate", sf::Style::Default, settings);

    // SFML 2.5 can leave the window hanging off the bottom of the screen.
    const int room =
        static_cast<int>(sf::VideoMode::getDesktopMode().height) - static_cast<int>(size.y);
    if (window.getPosition().y > room)
        window.setPosition({window.getPosition().x, std::max(0, room / 2)});
}

std::optional<sf::Event> next_event(sf::Window& window) {
    sf::Event event{};
    return window.pollEvent(event) ? std::optional{event} : std::nullopt;
}

bool is_close(const sf::Event& event) {
    return event.type == sf::Event::Closed;
}

#endif

class Window {
public:
    Window(Session& session, Picture& picture) : session_(session), picture_(picture) {
        open_window(window_, {static_cast<unsigned>(screen.x), static_cast<unsigned>(screen.y)},
                    sf::ContextSettings{0, 0, 4});
        window_.setFramerateLimit(most_frames_a_second);
    }

    void play() {
        auto last_frame = std::chrono::steady_clock::now();
        while (!session_.finished() && handle_events()) {
            const auto now = std::chrono::steady_clock::now();
            advance((now - last_frame) * picture_.speed);
            last_frame = now;
            picture_.draw(window_, session_);
            window_.display();
        }
    }

private:
    void advance(Seconds elapsed) {
        DebugView* debugger = picture_.debugger();
        if (session_.held(Action::rewind))
            session_.advance(elapsed);
        else if (!picture_.paused)
            session_.advance(elapsed, [debugger] { return !debugger || debugger->may_tick(); });
        else if (is_at_breakpoint() && debugger->may_tick())
            controls_.step(session_); // its Step button
    }

    [[nodiscard]] bool is_at_breakpoint() const {
        return picture_.debugger() && picture_.debugger()->stopped();
    }

    /// False once the player has quit.
    bool handle_events() {
        while (const std::optional<sf::Event> event = next_event(window_)) {
            if (picture_.debugging && picture_.debugger()->handle(*event, window_))
                continue;
            controls_.handle(*event, session_);
            if (is_close(*event) || controls_.take(Shortcut::quit))
                return false;
            follow_shortcuts();
        }
        return true;
    }

    void follow_shortcuts() {
        if (controls_.take(Shortcut::restart))
            session_.feed(Action::restart, true);
        if (controls_.take(Shortcut::next_scene))
            session_.feed(session_.entry().action_to_next(), true);
        if (controls_.take(Shortcut::save))
            report(session_.quick_save());
        if (controls_.take(Shortcut::load))
            report(session_.quick_load());
        if (controls_.take(Shortcut::pause)) {
            const bool was_at_breakpoint = is_at_breakpoint();
            if (was_at_breakpoint)
                picture_.debugger()->resume();
            if (controls_.paused())
                controls_.resume(session_);
            else if (!was_at_breakpoint)
                controls_.pause();
            picture_.paused = controls_.paused();
        }
        if (controls_.take(Shortcut::step)) {
            if (picture_.paused)
                controls_.step(session_);
            else if (is_at_breakpoint())
                picture_.debugger()->step();
        }
        if (controls_.take(Shortcut::slower))
            picture_.speed = std::max(slowest, picture_.speed / 2);
        if (controls_.take(Shortcut::faster))
            picture_.speed = std::min(fastest, picture_.speed * 2);
        if (controls_.take(Shortcut::inspect))
            picture_.toggle_inspector();
        if (controls_.take(Shortcut::debug))
            picture_.toggle_debugger(session_);
        if (controls_.take(Shortcut::pick)) {
            const sf::Vector2f point = window_.mapPixelToCoords(sf::Mouse::getPosition(window_));
            picture_.pick(window_, session_, {point.x, point.y});
        }
    }

    void report(const Session::Outcome& outcome) {
        picture_.announce(session_, outcome.message, outcome.failed);
        if (outcome.failed)
            tell(outcome.message);
    }

    Session& session_;
    Picture& picture_;
    Controls controls_;
    sf::RenderWindow window_;
};

} // namespace

void play_on_display(const Options& options, const Session::Print& print) {
    Picture picture{options};
    Session session{options, print, [&](Scheduler& scheduler) { picture.watch(scheduler); }};
    if (options.debug && !picture.debugger())
        throw UsageError(std::string{"--debug cannot be used: "} + Picture::no_debugger);
    picture.debugging = options.debug;
    if (options.headless)
        session.play_to_end();
    else
        Window{session, picture}.play();
    session.save();
    if (!options.screenshot.empty())
        picture.save(options.screenshot, session);
}

} // namespace demo
