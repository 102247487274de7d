#include "support/catch.hpp"

#include <costate/costate.hpp>
#include <costate/rewind.hpp>
#include <costate/sfml.hpp>

#include <SFML/Graphics/Font.hpp>

#include <optional>

using Catch::Matchers::ContainsSubstring;

TEST_CASE("an Inspector in a rewound arena is safe until it comes or goes") {
    const sf::Font font;
    costate::Scheduler scheduler;
    costate::Rewind rewind{scheduler};
    auto& inspector = rewind.make<std::optional<costate::sfml::Inspector>>();
    const costate::Snapshot without = rewind.snapshot();
    inspector.emplace(scheduler, font);
    const costate::Snapshot with = rewind.snapshot();

    const auto refused = ContainsSubstring("an Inspector in the arena has been made, moved or");
    CHECK_NOTHROW(rewind.restore(with));
    CHECK_THROWS_WITH(rewind.restore(without), refused);
    inspector.reset();
    CHECK_THROWS_WITH(rewind.restore(with), refused);
}

TEST_CASE("Bindings in a rewound arena are refused") {
    enum class Verb { jump };
    costate::Scheduler scheduler;
    costate::Rewind rewind{scheduler};
    rewind.make<costate::sfml::Bindings<Verb>>(rewind.make<costate::Input<Verb>>(scheduler));
    CHECK_THROWS_WITH(rewind.snapshot(), ContainsSubstring("a Bindings stands in the arena"));
}
