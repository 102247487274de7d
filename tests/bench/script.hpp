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
        return events_[(tick + phases_[player % phase_count]) % length];
    }

private:
    void add(std::size_t tick, KeyEvent event);

    static constexpr std::size_t phase_count = 32'768;

    std::vector<std::optional<KeyEvent>> events_{length};
    /// Random, since with a fixed stride a processor learns which branch each player takes.
    std::vector<std::uint16_t> phases_;
};

/// Each has about three presses a second, and leads through every state of its character.
Script knight_script();
Script heroine_script();

} // namespace bench
