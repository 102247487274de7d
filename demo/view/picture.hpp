#pragma once

#include "common/game.hpp"
#include "play/options.hpp"
#include "view/debug_view.hpp"

#include <SFML/Graphics/Font.hpp>
#include <costate/sfml/inspector.hpp>

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

namespace demo {

class Pen;
class Session;

/// All that is on screen: the scene, the bars above and below it, and the inspector or debugger.
class Picture {
public:
    static constexpr const char* no_debugger = "this demo was built without Dear ImGui. Install it "
                                               "(libimgui-dev on Debian) and build again";

    /// Throws if `--font` names a file that is not a font.
    explicit Picture(const Options& options);

    /// Follows a new scene's scheduler.
    void watch(Scheduler& scheduler);

    /// Inspects the character nearest to `point`, in the picture's pixels.
    void pick(sf::RenderTarget& target, const Session& session, Vec2 point);

    /// Either hides the other.
    void toggle_inspector();
    void toggle_debugger(const Session& session);

    /// Null if the demo was built without it.
    [[nodiscard]] DebugView* debugger() const { return debugger_.get(); }

    /// Shows `message` over this scene for a few seconds of real time, and an error for longer.
    void announce(const Session& session, std::string message, bool is_error);

    /// Draws as large as fits `target`, and leaves its view set to the picture's pixels.
    void draw(sf::RenderTarget& target, const Session& session);

    void save(const std::string& path, const Session& session);

    bool inspecting;
    bool debugging = false;
    bool paused = false;
    double speed = 1;

private:
    /// Drops what was about another scene.
    void follow_scene(const Session& session);
    /// Brings the pick up to date, and makes it the debugger's if that has changed.
    void follow_pick(const Session& session);
    void set_pick(const Session& session, std::size_t index);
    /// The scene's camera, moved so that the debugger does not hide the picked character.
    [[nodiscard]] Pen camera(const Pen& pixels, const Session& session) const;
    void draw_tools(sf::RenderTarget& target, const Pen& pixels, const Pen& world);

    sf::Font font_;
    bool has_font_;
    std::optional<sfml::Inspector> inspector_;
    bool is_recording_;
    std::unique_ptr<DebugView> debugger_;
    const SceneEntry* scene_ = nullptr;
    /// An index, which neither a rewind nor a load can leave dangling.
    std::size_t picked_ = 0;
    /// The picked character's machine and place, as they last were.
    std::uint64_t picked_id_ = 0;
    Vec2 picked_position_;
    /// What the debugger showed in the last frame.
    std::uint64_t debugged_id_ = 0;
    std::string notice_;
    bool notice_is_error_ = false;
    std::chrono::steady_clock::time_point notice_ends_;
};

} // namespace demo
