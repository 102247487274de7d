#pragma once

#include "common/action.hpp"

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <vector>

namespace bench {

struct KeyEvent {
    demo::Action action;
    bool down;
};

/// Input that repeats. Every player starts at a place of their own in it.
class Script {
public:
    static constexpr std::size_t length = 512;

    struct Stroke {
        demo::Action action;
        std::size_t press_tick;
        std::size_t release_tick;
    };

    /// Throws if two events share a tick.
    Script(std::initializer_list<Stroke> strokes);

    [[nodiscard]] std::optional<KeyEvent> event(std::size_t player, std::uint32_t tick) const {
        // The stride is odd, so the players cover every place.
        return events_[(tick + (player * 197)) % length];
    }

private:
    void add(std::size_t tick, KeyEvent event);

    std::vector<std::optional<KeyEvent>> events_{length};
};

/// Each has about three presses a second, and leads through every state of its character.
Script knight_script();
Script heroine_script();

} // namespace bench
