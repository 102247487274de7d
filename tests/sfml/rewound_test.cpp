#include "support/catch.hpp"

#include <costate/costate.hpp>
#include <costate/rewind.hpp>
#include <costate/sfml.hpp>

#include <SFML/Graphics/Font.hpp>

#include <optional>

using Catch::Matchers::ContainsSubstring;

TEST_CASE("an Inspector in a rewound arena is refused") {
    const sf::Font font;
    costate::Scheduler scheduler;
    costate::Rewind rewind{scheduler};
    auto& inspector = rewind.make<std::optional<costate::sfml::Inspector>>();
    const costate::Snapshot without = rewind.snapshot();
    inspector.emplace(scheduler, font);
    CHECK_THROWS_WITH(rewind.restore(without),
                      ContainsSubstring("Inspector") && ContainsSubstring("bytes on the heap"));
    inspector.reset();
    CHECK_NOTHROW(rewind.restore(without));
}

TEST_CASE("Bindings in a rewound arena are refused") {
    enum class Verb { jump };
    costate::Scheduler scheduler;
    costate::Rewind rewind{scheduler};
    rewind.make<costate::sfml::Bindings<Verb>>(rewind.make<costate::Input<Verb>>(scheduler))
        .bind(sf::Keyboard::Key::Space, Verb::jump);
    CHECK_THROWS_WITH(rewind.snapshot(),
                      ContainsSubstring("Bindings<") && ContainsSubstring("bytes on the heap"));
}
