#pragma once

#include "common/game.hpp"

#include <cstdint>
#include <memory>

namespace sf {
class Event;
class RenderTarget;
} // namespace sf

namespace demo {

/// costate's debugger, at the right of the picture. Nothing else in the demo knows of Dear ImGui.
class DebugView {
public:
    /// In the picture's pixels.
    static constexpr float width = 830;

    /// Null if the demo was built without ImGui. A read-only one changes no machine.
    static std::unique_ptr<DebugView> make(Scheduler& scheduler, bool is_read_only);

    DebugView() = default;
    DebugView(const DebugView&) = delete;
    DebugView& operator=(const DebugView&) = delete;
    virtual ~DebugView() = default;

    // As those of `imgui::Debugger`.
    virtual void watch(Scheduler& scheduler) = 0;
    [[nodiscard]] virtual bool may_tick() = 0;
    [[nodiscard]] virtual bool stopped() const = 0;
    virtual void step() = 0;
    virtual void resume() = 0;
    virtual void clear_breakpoints() = 0;
    virtual void pick(std::uint64_t id) = 0;
    [[nodiscard]] virtual std::uint64_t picked() const = 0;

    /// Returns whether the event was for the debugger alone. `target` has the picture's view.
    virtual bool handle(const sf::Event& event, const sf::RenderTarget& target) = 0;

    /// Draws it between `top` and `bottom`, through the target's view.
    virtual void draw(sf::RenderTarget& target, float top, float bottom) = 0;
};

} // namespace demo
