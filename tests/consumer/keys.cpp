// Links costate::sfml, which must bring SFML with it. It opens no window.

#include <costate/costate.hpp>
#include <costate/sfml.hpp>

#include <SFML/Window.hpp>
#include <fmt/format.h>

enum class Action { jump };

int main() {
    costate::Scheduler scheduler;
    costate::Input<Action> input{scheduler};
    costate::sfml::Bindings<Action> keys{input};
    keys.bind(sf::Keyboard::Key::Space, Action::jump);

#if SFML_VERSION_MAJOR >= 3
    sf::Event::KeyPressed press{};
    press.code = sf::Keyboard::Key::Space;
    const sf::Event event{press};
#else
    sf::Event event{};
    event.type = sf::Event::KeyPressed;
    event.key.code = sf::Keyboard::Key::Space;
#endif
    keys.handle(event);
    scheduler.tick(std::chrono::milliseconds{sf::seconds(1).asMilliseconds()});
    fmt::print("jump is down: {}\n", input.down(Action::jump));
}
