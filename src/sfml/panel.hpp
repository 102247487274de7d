#pragma once

#include <SFML/Graphics/RenderTarget.hpp>
#include <SFML/Graphics/Text.hpp>
#include <SFML/Graphics/Vertex.hpp>

#include <cmath>
#include <string_view>
#include <vector>

namespace costate::sfml::detail {

/// Boxes and texts, gathered first because the backdrop's height is known only at the end.
class Panel {
public:
    static constexpr unsigned text_size = 13;

    explicit Panel(const sf::Font& font) : font_(&font) {}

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
        sf::Text text = make(words, colour);
        sf::String shown = text.getString();
        while (left + width(text) > right && !shown.isEmpty()) {
            shown.erase(shown.getSize() - 1);
            text.setString(shown.isEmpty() ? shown : shown + "..");
        }
        const float end = left + width(text);
        place(text, left, top);
        return end;
    }

    /// Ends `words` at `right`, and returns where they begin.
    float text_before(float right, float top, std::string_view words, sf::Color colour) {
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
        const sf::String string = sf::String::fromUtf8(words.begin(), words.end());
#if SFML_VERSION_MAJOR >= 3
        sf::Text text{*font_, string, text_size};
#else
        sf::Text text{string, *font_, text_size};
#endif
        text.setFillColor(colour);
        return text;
    }

    static float width(const sf::Text& text) {
        return text.findCharacterPos(text.getString().getSize()).x;
    }

    void place(sf::Text& text, float left, float top) {
        text.setPosition({std::round(left), std::round(top)}); // whole pixels keep it sharp
        texts_.push_back(text);
    }

    const sf::Font* font_;
    std::vector<sf::Vertex> boxes_;
    std::vector<sf::Text> texts_;
};

} // namespace costate::sfml::detail
