#pragma once

#include <costate/imgui.hpp>

#include <SFML/Graphics.hpp>

/// costate's debugger in a window of its own. A game that already has Dear ImGui needs only the
/// `Debugger`.
class DebuggerWindow {
public:
    explicit DebuggerWindow(costate::Scheduler& scheduler);
    DebuggerWindow(const DebuggerWindow&) = delete;
    DebuggerWindow& operator=(const DebuggerWindow&) = delete;
    ~DebuggerWindow();

    /// Handles the window's events and draws it. Closing it lets the game run on.
    void update();

    costate::imgui::Debugger debugger;

private:
    bool handle(const sf::Event& event);
    void paint(const ImDrawList& list, const ImDrawCmd& command);

    sf::RenderWindow window_;
    sf::Texture font_;
    sf::Clock clock_;
};
