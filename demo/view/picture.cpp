#include "view/picture.hpp"

#include "play/session.hpp"
#include "view/font.hpp"
#include "view/scene_view.hpp"

#include <SFML/Graphics/Image.hpp>
#include <SFML/Graphics/RenderTexture.hpp>
#include <SFML/Window/ContextSettings.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <sstream>
#include <stdexcept>
#include <utility>
#include <vector>

namespace demo {
namespace {

constexpr float bar_height = 44;
/// Below the hearts and whatever else a scene has at its top.
constexpr float inspector_top = 108;
constexpr auto notice_time = 2s;
constexpr auto error_time = 8s;
constexpr Colour dim = rgb(0x9aa5bb);

const SceneView& view_of(const Session& session) {
    static const std::map<std::string_view, const SceneView*> views{
        {"garden", &garden_view},   {"knight", &knight_view}, {"arena", &arena_view},
        {"heroine", &heroine_view}, {"swarm", &swarm_view},   {"keep", &keep_view}};
    return *views.at(session.entry().name);
}

sf::View letterbox(sf::Vector2u size) {
    const Vec2 stretch{screen.x / static_cast<float>(std::max(size.x, 1U)),
                       screen.y / static_cast<float>(std::max(size.y, 1U))};
    const Vec2 part = stretch * (1 / std::max(stretch.x, stretch.y));
    sf::View view{sf::FloatRect{{0, 0}, {screen.x, screen.y}}};
    view.setViewport({{(1 - part.x) / 2, (1 - part.y) / 2}, {part.x, part.y}});
    return view;
}

/// Draws a key's cap and what it does, and returns where the next one goes.
Vec2 draw_key(const Pen& pen, Vec2 at, std::string_view key, std::string_view does, bool held) {
    const float cap = std::max(24.0F, pen.canvas().width(key, 14) + 14);
    pen.rounded(at + Vec2{0, -12}, at + Vec2{cap, 12}, 5, held ? gold : rgb(0x363e52));
    pen.text(at + Vec2{cap / 2, 0}, key, 14, held ? ink : white);
    pen.text(at + Vec2{cap + 7, 0}, does, 14, dim, Align::left);
    return at + Vec2{cap + (does.empty() ? 4 : pen.canvas().width(does, 14) + 24), 0};
}

void draw_bars(const Pen& pen, const Session& session, const Picture& picture) {
    const SceneEntry& entry = session.entry();
    const float top = bar_height / 2;
    pen.box({}, {screen.x, bar_height}, ink);
    float left = 16;
    for (const SceneEntry& each : catalogue()) {
        const float width = pen.canvas().width(each.name, 15);
        if (&each == &entry)
            pen.rounded({left - 6, 3}, {left + width + 6, 24}, 5, gold);
        pen.text({left, 13}, each.name, 15, &each == &entry ? ink : white, Align::left);
        left += width + 16;
    }
    pen.text({16, 34}, entry.subject, 12, dim, Align::left);
    Vec2 at{picture.debugger() ? 440.0F : 535.0F, top};
    at = draw_key(pen, at, "Tab", "scene", false);
    at = draw_key(pen, at, "R", "restart", false);
    at = draw_key(pen, at, "P", "pause",
                  picture.paused || (picture.debugger() && picture.debugger()->stopped()));
    at = draw_key(pen, at, ".", "step", false);
    at = draw_key(pen, at, "-", "", picture.speed < 1);
    at = draw_key(pen, at, "+", fmt::format("speed {:g}", picture.speed), picture.speed > 1);
    at = draw_key(pen, at, "F1", "inspect", picture.inspecting);
    if (picture.debugger())
        at = draw_key(pen, at, "F2", "debug", picture.debugging);
    draw_key(pen, at, "Esc", "quit", false);

    pen.box({0, screen.y - bar_height}, screen, ink);
    at = {16, screen.y - top};
    for (const KeyHint& hint : view_of(session).keys)
        at = draw_key(pen, at, hint.key, hint.does, session.held(hint.action));
    if (entry.saving != nullptr) {
        at = draw_key(pen, {std::max(at.x, 1010.0F), at.y}, "F5", "save", false);
        draw_key(pen, at, "F9", "load", false);
    }
    pen.text({screen.x - 16, at.y}, fmt::format("{:.2f} s", seconds(session.now())), 14, dim,
             Align::right);
}

void draw_notice(const Pen& pen, const std::string& message, bool is_error) {
    constexpr unsigned size = 18;
    constexpr float line_height = 26;
    constexpr float longest_line = 900;
    std::vector<std::string> lines;
    float widest = 0;
    std::istringstream words{message};
    for (std::string word; words >> word;) {
        if (lines.empty() || pen.canvas().width(lines.back() + ' ' + word, size) > longest_line)
            lines.push_back(word);
        else
            lines.back() += ' ' + word;
        widest = std::max(widest, pen.canvas().width(lines.back(), size));
    }
    Vec2 at{screen.x / 2, 134};
    const Vec2 margin{(widest / 2) + 20, 22};
    const Vec2 last = at + Vec2{0, line_height * (static_cast<float>(lines.size()) - 1)};
    pen.rounded(at - margin, last + margin, 11, is_error ? rgb(0x8c2332) : ink);
    for (const std::string& line : lines) {
        pen.text(at, line, size, is_error ? white : gold);
        at.y += line_height;
    }
}

} // namespace

Picture::Picture(const Options& options)
    : inspecting(options.inspect && !options.debug), has_font_(find_font(font_, options.font)),
      is_recording_(!options.record.empty()) {}

void Picture::watch(Scheduler& scheduler) {
    inspector_.emplace(scheduler, font_);
    if (debugger_)
        debugger_->watch(scheduler);
    else
        debugger_ = DebugView::make(scheduler, is_recording_);
}

void Picture::follow_scene(const Session& session) {
    if (std::exchange(scene_, &session.entry()) == &session.entry())
        return;
    notice_ends_ = {};
    set_pick(session, 0);
    if (debugger_) {
        debugger_->clear_breakpoints();
        debugger_->resume();
    }
}

void Picture::set_pick(const Session& session, std::size_t index) {
    picked_ = index;
    const Character character = session.scene().characters().at(index);
    picked_id_ = debugged_id_ = character.machine != nullptr ? character.machine->id() : 0;
    picked_position_ = character.position;
    if (debugger_)
        debugger_->pick(debugged_id_);
}

void Picture::follow_pick(const Session& session) {
    const std::vector<Character> cast = session.scene().characters();
    if (debugger_ && std::exchange(debugged_id_, debugger_->picked()) != debugger_->picked()) {
        const auto found = std::ranges::find_if(cast, [this](const Character& each) {
            return each.machine != nullptr && each.machine->id() == debugged_id_;
        });
        if (found != cast.end())
            picked_ = static_cast<std::size_t>(found - cast.begin());
    }
    if (picked_ < cast.size() && cast[picked_].machine != nullptr) {
        picked_id_ = cast[picked_].machine->id();
        picked_position_ = cast[picked_].position;
    }
}

Pen Picture::camera(const Pen& pixels, const Session& session) const {
    const SceneView& view = view_of(session);
    const Pen world = view.camera(pixels, session.scene());
    if (!debugging)
        return world;
    const float shift = world.to_pixels(picked_position_).x - ((screen.x - DebugView::width) / 2);
    return view.camera(pixels.at({-std::clamp(shift, 0.0F, DebugView::width), 0}), session.scene());
}

void Picture::toggle_inspector() {
    inspecting = !inspecting;
    debugging = false;
}

void Picture::toggle_debugger(const Session& session) {
    if (!debugger_)
        return announce(session, std::string{"There is no debugger: "} + no_debugger, true);
    debugging = !debugging;
    inspecting = false;
}

void Picture::announce(const Session& session, std::string message, bool is_error) {
    follow_scene(session);
    notice_ = std::move(message);
    notice_is_error_ = is_error;
    notice_ends_ = std::chrono::steady_clock::now() + (is_error ? error_time : notice_time);
}

void Picture::pick(sf::RenderTarget& target, const Session& session, Vec2 point) {
    Canvas canvas{target, nullptr};
    follow_scene(session);
    const Pen world = camera(Pen{canvas}, session);
    const std::vector<Character> cast = session.scene().characters();
    std::optional<std::size_t> found;
    float nearest = 90;
    for (std::size_t i = 0; i < cast.size(); ++i) {
        const float distance = length(world.to_pixels(cast[i].position) - point);
        if (cast[i].machine != nullptr && distance < nearest) {
            nearest = distance;
            found = i;
        }
    }
    if (found) {
        set_pick(session, *found);
        inspecting = !debugging;
    }
}

void Picture::draw(sf::RenderTarget& target, const Session& session) {
    target.setView(letterbox(target.getSize()));
    target.clear();
    Canvas canvas{target, has_font_ ? &font_ : nullptr};
    const Pen pixels{canvas};
    follow_scene(session);
    if (inspecting || debugging)
        follow_pick(session);
    const Pen world = camera(pixels, session);
    view_of(session).draw(world, session.scene(), seconds(session.now()));
    draw_bars(pixels, session, *this);
    canvas.flush();
    if (inspecting || debugging)
        draw_tools(target, pixels, world);
    if (std::chrono::steady_clock::now() < notice_ends_)
        draw_notice(pixels, notice_, notice_is_error_);
    canvas.flush();
}

void Picture::draw_tools(sf::RenderTarget& target, const Pen& pixels, const Pen& world) {
    const Vec2 place = world.to_pixels(picked_position_);
    if (picked_id_ != 0 && (inspecting || debugged_id_ == picked_id_)) {
        for (const float angle : {0.5F, 0.5F + (pi / 2), 0.5F + pi, 0.5F - (pi / 2)})
            pixels.arc(place, 44, 3, angle, angle + 0.57F, rgb(0x6fd3ff));
    }
    pixels.canvas().flush();
    if (debugging)
        return debugger_->draw(target, bar_height, screen.y - bar_height);
    const float left = place.x > screen.x / 2 ? 12 : screen.x - sfml::Inspector::width - 12;
    inspector_->draw(target, picked_id_, {left, inspector_top});
}

void Picture::save(const std::string& path, const Session& session) {
    const sf::Vector2u size{static_cast<unsigned>(screen.x), static_cast<unsigned>(screen.y)};
    sf::RenderTexture texture;
#if SFML_VERSION_MAJOR >= 3
    const unsigned samples = std::min(8U, sf::RenderTexture::getMaximumAntiAliasingLevel());
    const bool made = texture.resize(size, sf::ContextSettings{0, 0, samples});
#else
    const unsigned samples = std::min(8U, sf::RenderTexture::getMaximumAntialiasingLevel());
    const bool made = texture.create(size.x, size.y, sf::ContextSettings{0, 0, samples});
#endif
    if (!made)
        throw std::runtime_error("cannot write " + path + ": the display cannot draw off screen");
    draw(texture, session);
    texture.display();

    // SFML does not notice a full disk, so the file is read back.
    sf::Image image = texture.getTexture().copyToImage();
    if (!image.saveToFile(path) || !image.loadFromFile(path))
        throw std::runtime_error("cannot write " + path + ": the picture was not saved whole");
}

} // namespace demo
