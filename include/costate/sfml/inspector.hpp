#pragma once

#include <costate/machine.hpp>
#include <costate/scheduler.hpp>
#include <costate/sfml/detail/version_check.hpp>

#include <SFML/System/Vector2.hpp>

#include <cstdint>
#include <memory>

namespace sf {
class Font;
class RenderTarget;
} // namespace sf

namespace costate::detail::debug {
class Journal;
} // namespace costate::detail::debug

namespace costate::sfml {

/// A panel that shows what one machine is doing: its live tree, with a bar for each timer, and its
/// latest transitions, on a timeline and as a list.
///
///     Inspector inspector{scheduler, font};   // once
///     inspector.draw(window, enemy.machine);  // in each frame, after the game
///
/// It observes every machine of the scheduler, so it has a history for whichever is chosen. To draw
/// such a panel on another engine, take the same data from `inspect` and `Scheduler::observe`.
class Inspector {
public:
    /// In the units of the target's view. The height follows what there is to show.
    static constexpr float width = 440;

    /// `scheduler` and `font` must be alive whenever it is used. While the font is not loaded, the
    /// panel has no text.
    Inspector(Scheduler& scheduler, const sf::Font& font);
    Inspector(Scheduler& scheduler, const sf::Font&& font) = delete;
    Inspector(const Inspector&) = delete;
    Inspector& operator=(const Inspector&) = delete;
    ~Inspector();

    /// Draws the panel with its top left at `corner`, through the target's current view. If the
    /// machine that it drew last has been destroyed, an empty `Machine` shows how that one ended.
    void draw(sf::RenderTarget& target, const Machine& machine,
              sf::Vector2f corner = {12, 12}) const;
    /// The same by `Machine::id`, for a machine that is detached or may have been destroyed.
    void draw(sf::RenderTarget& target, std::uint64_t id, sf::Vector2f corner = {12, 12}) const;

private:
    const sf::Font* font_;
    std::unique_ptr<costate::detail::debug::Journal> journal_;
};

} // namespace costate::sfml
