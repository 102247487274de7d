#pragma once

#include "common/game.hpp"
#include "play/options.hpp"

#include <SFML/Graphics/Font.hpp>
#include <costate/sfml/inspector.hpp>

#include <chrono>
#include <cstddef>
#include <optional>
#include <string>

namespace demo {

class Pen;
class Session;

/// All that is on screen: the scene, the bars above and below it, and the inspector.
class Picture {
public:
    /// Throws if `--font` names a file that is not a font.
    explicit Picture(const Options& options);

    /// Follows a new scene's scheduler.
    void watch(Scheduler& scheduler);

    /// Inspects the character nearest to `point`, in the picture's pixels.
    void pick(sf::RenderTarget& target, const Session& session, Vec2 point);

    /// Shows `message` over the scene for a few seconds of real time, and an error for longer.
    void announce(std::string message, bool is_error);

    /// Draws as large as fits `target`, and leaves its view set to the picture's pixels.
    void draw(sf::RenderTarget& target, const Session& session);

    void save(const std::string& path, const Session& session);

    bool inspecting;
    bool paused = false;
    double speed = 1;

private:
    void draw_inspector(sf::RenderTarget& target, const Pen& pixels, const Pen& world,
                        const Session& session);

    sf::Font font_;
    bool has_font_;
    std::optional<sfml::Inspector> inspector_;
    std::size_t picked_ = 0; // an index, which a rewind cannot leave dangling
    std::string notice_;
    bool notice_is_error_ = false;
    std::chrono::steady_clock::time_point notice_ends_;
};

} // namespace demo
