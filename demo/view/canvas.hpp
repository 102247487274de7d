#pragma once

#include "common/colour.hpp"
#include "common/vec2.hpp"

#include <SFML/Graphics/Vertex.hpp>

#include <cstdint>
#include <string_view>
#include <vector>

namespace sf {
class Font;
class RenderTarget;
} // namespace sf

namespace demo {

/// The size of the picture, in pixels, whatever the size of the window.
inline constexpr Vec2 screen{1280, 720};

/// Where a text is, from its anchor. It is always centred in height.
enum class Align : std::uint8_t { left, centre, right };

/// Gathers triangles and draws them in one call. Positions are in pixels, with `y` down.
class Canvas {
public:
    struct Corner {
        Vec2 position;
        Colour colour;
    };

    /// With no font, texts are left out.
    Canvas(sf::RenderTarget& target, const sf::Font* font) : target_(target), font_(font) {}

    void triangle(Corner a, Corner b, Corner c);
    void text(Vec2 anchor, std::string_view words, unsigned size, Colour colour, Align align);
    [[nodiscard]] float width(std::string_view words, unsigned size) const;

    /// Draws the triangles gathered so far.
    void flush();

private:
    sf::RenderTarget& target_;
    const sf::Font* font_;
    std::vector<sf::Vertex> vertices_;
};

} // namespace demo
