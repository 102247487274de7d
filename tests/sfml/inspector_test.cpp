// Drawing the inspector needs a display, so the demo's window test does that.

#include "panel.hpp"
#include "support/catch.hpp"

TEST_CASE("a panel leaves out its text while the font is not loaded") {
    const sf::Font font;
    costate::sfml::detail::Panel panel{font};
    CHECK(panel.text(10, 100, 0, "walking", sf::Color::White) == 10);
    CHECK(panel.text_before(100, 0, "walking", sf::Color::White) == 100);
}
