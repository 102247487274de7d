#include "view/canvas.hpp"

#include <SFML/Graphics/Font.hpp>
#include <SFML/Graphics/RenderTarget.hpp>
#include <SFML/Graphics/Text.hpp>

#include <algorithm>

namespace demo {
namespace {

sf::Color to_sfml(Colour colour) {
    const auto byte = [](float part) {
        return static_cast<std::uint8_t>(std::clamp(part, 0.0F, 1.0F) * 255);
    };
    return {byte(colour.red), byte(colour.green), byte(colour.blue), byte(colour.alpha)};
}

sf::Text make_text(const sf::Font& font, std::string_view words, unsigned size) {
    const sf::String string = sf::String::fromUtf8(words.begin(), words.end());
#if SFML_VERSION_MAJOR >= 3
    return {font, string, size};
#else
    return {string, font, size};
#endif
}

float width_of(const sf::Text& text) {
#if SFML_VERSION_MAJOR * 100 + SFML_VERSION_MINOR >= 301
    float right = 0;
    for (const auto& shaped : text.getShapedGlyphs())
        right = std::max(right, shaped.position.x + shaped.glyph.advance);
    return right;
#else
    return text.findCharacterPos(text.getString().getSize()).x;
#endif
}

} // namespace

void Canvas::triangle(Corner a, Corner b, Corner c) {
    for (const Corner& corner : {a, b, c})
        vertices_.push_back(
            {sf::Vector2f{corner.position.x, corner.position.y}, to_sfml(corner.colour)});
}

void Canvas::text(Vec2 anchor, std::string_view words, unsigned size, Colour colour, Align align) {
    if (font_ == nullptr)
        return;
    flush();
    sf::Text text = make_text(*font_, words, size);
    const float left = anchor.x - (width_of(text) * static_cast<float>(align) / 2);
    text.setPosition({std::round(left), std::round(anchor.y - (static_cast<float>(size) * 0.66F))});
    text.setFillColor(to_sfml(colour));
    target_.draw(text);
}

float Canvas::width(std::string_view words, unsigned size) const {
    return font_ == nullptr ? 0 : width_of(make_text(*font_, words, size));
}

void Canvas::flush() {
    target_.draw(vertices_.data(), vertices_.size(), sf::PrimitiveType::Triangles);
    vertices_.clear();
}

} // namespace demo
