#pragma once

#include <SFML/Graphics/Font.hpp>

#include <string>

namespace demo {

/// Loads the `chosen` file, or a system font if that is empty, and returns whether there was one.
/// Throws if the chosen file is not a font.
bool find_font(sf::Font& font, const std::string& chosen);

} // namespace demo
