#pragma once

#include <SFML/Graphics/RenderTarget.hpp>
#include <SFML/Graphics/Texture.hpp>
#include <SFML/Window/Event.hpp>

#include <chrono>
#include <deque>
#include <functional>

namespace demo {

/// A Dear ImGui context whose display is the picture, with SFML's events and drawing.
class ImguiCanvas {
public:
    /// Its windows are to the right of `left`.
    explicit ImguiCanvas(float left);
    ImguiCanvas(const ImguiCanvas&) = delete;
    ImguiCanvas& operator=(const ImguiCanvas&) = delete;
    ~ImguiCanvas();

    /// Returns whether the event was for ImGui alone. A release never is.
    bool handle(const sf::Event& event, const sf::RenderTarget& target);

    void begin_frame();

    /// Draws what `ImGui::Render` has made, through the target's view.
    void paint(sf::RenderTarget& target) const;

private:
    bool handle_key(sf::Keyboard::Key key, bool down);
    bool handle_button(sf::Vector2f at, bool down);

    float left_;
    sf::Texture font_;
    /// ImGui 1.86 would miss a press and a release in one frame, so each frame takes one of these.
    std::deque<std::function<void()>> inputs_;
    std::chrono::steady_clock::time_point last_frame_ = std::chrono::steady_clock::now();
};

} // namespace demo
