#pragma once

#include <costate/detail/debug/wording.hpp>

#include <SFML/Graphics/Font.hpp>
#include <SFML/Graphics/RenderTarget.hpp>
#include <SFML/Graphics/Text.hpp>
#include <SFML/Graphics/Vertex.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace costate::sfml::detail {

/// Boxes and texts, gathered first because the backdrop's height is known only at the end.
class Panel {
public:
    static constexpr unsigned text_size = 13;

    explicit Panel(const sf::Font& font)
        : font_(&font), has_font_(font.getLineSpacing(text_size) > 0) {}

    void box(float left, float top, float right, float bottom, sf::Color colour) {
        for (const sf::Vector2f corner : {sf::Vector2f{left, top},
                                          {right, top},
                                          {right, bottom},
                                          {left, top},
                                          {right, bottom},
                                          {left, bottom}})
            boxes_.push_back({corner, colour});
    }

    /// Cuts `words` short to end before `right`, and returns where they end.
    float text(float left, float right, float top, std::string_view words, sf::Color colour) {
        if (!has_font_)
            return left;
        sf::Text text = make(words, colour);
        if (left + width(text) > right)
            shorten(text, right - left);
        const float end = left + width(text);
        place(text, left, top);
        return end;
    }

    /// Ends `words` at `right`, and returns where they begin.
    float text_before(float right, float top, std::string_view words, sf::Color colour) {
        if (!has_font_)
            return right;
        sf::Text text = make(words, colour);
        const float left = right - width(text);
        place(text, left, top);
        return left;
    }

    void draw(sf::RenderTarget& target, sf::Vector2f corner, sf::Vector2f size,
              sf::Color backdrop) const {
        sf::RenderStates states;
        states.transform.translate(corner);
        Panel behind{*font_};
        behind.box(0, 0, size.x, size.y, backdrop);
        target.draw(behind.boxes_.data(), behind.boxes_.size(), sf::PrimitiveType::Triangles,
                    states);
        target.draw(boxes_.data(), boxes_.size(), sf::PrimitiveType::Triangles, states);
        for (const sf::Text& text : texts_)
            target.draw(text, states);
    }

private:
    [[nodiscard]] sf::Text make(std::string_view words, sf::Color colour) const {
        const std::string line = costate::detail::debug::printable(words);
        const sf::String string = sf::String::fromUtf8(line.begin(), line.end());
#if SFML_VERSION_MAJOR >= 3
        sf::Text text{*font_, string, text_size};
#else
        sf::Text text{string, *font_, text_size};
#endif
        text.setFillColor(colour);
        return text;
    }

    static float width(const sf::Text& text) {
#if SFML_VERSION_MAJOR * 100 + SFML_VERSION_MINOR >= 301
        float right = 0;
        for (const auto& shaped : text.getShapedGlyphs())
            right = std::max(right, shaped.position.x + shaped.glyph.advance);
        return right;
#else
        return text.findCharacterPos(text.getString().getSize()).x;
#endif
    }

    /// Keeps as many characters as fit in `room` before two dots.
    static void shorten(sf::Text& text, float room) {
        const sf::String whole = text.getString();
        const auto keep = [&](std::size_t count) {
            text.setString(count == 0 ? sf::String{} : whole.substring(0, count) + "..");
        };
        std::size_t fits = 0;
        std::size_t too_many = whole.getSize();
        while (fits + 1 < too_many) {
            const std::size_t count = (fits + too_many) / 2;
            keep(count);
            (width(text) <= room ? fits : too_many) = count;
        }
        keep(fits);
    }

    void place(sf::Text& text, float left, float top) {
        text.setPosition({std::round(left), std::round(top)}); // whole pixels keep it sharp
        texts_.push_back(text);
    }

    const sf::Font* font_;
    /// SFML 3.1 crashes on a text whose font is not loaded.
    bool has_font_;
    std::vector<sf::Vertex> boxes_;
    std::vector<sf::Text> texts_;
};

} // namespace costate::sfml::detail
