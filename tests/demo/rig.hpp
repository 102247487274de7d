#pragma once

#include "common/scene.hpp"
#include "play/time.hpp"

#include <cstdint>
#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace demo {

using Lines = std::vector<std::string>;

/// The lines of `output` that are about `who`, without that word: `2.750 Boom!`.
inline Lines about(std::string_view who, const std::string& output) {
    Lines lines;
    std::istringstream in{output};
    for (std::string time, name, words; in >> time >> name && std::getline(in, words);)
        if (name == who)
            lines.push_back(time + words);
    return lines;
}

/// Plays one of the demo's scenes a tick at a time.
template <class SceneType>
class Rig {
public:
    explicit Rig(int rate, int count = 0) : fps(rate), scene({scheduler, transcript, rate, count}) {
        scene.start();
    }

    void press(Action action) { scene.feed(action, true); }
    void release(Action action) { scene.feed(action, false); }

    void tap(Action action) {
        press(action);
        release(action);
    }

    void tick(int count = 1) {
        for (; count > 0; --count, ++ticks_)
            scene.tick();
    }

    /// Ticks until the next tick is the first to start at or after `time`.
    void play_to(Duration time) { tick(ticks_to(time)); }

    /// Ticks until the next tick is the last to start before `time`.
    void play_to_before(Duration time) { tick(ticks_to(time) - 1); }

    /// How many ticks it takes for `done` to hold. Throws after a minute's worth.
    template <class Predicate>
    int tick_until(Predicate done) {
        int count = 0;
        for (; !done(); ++count) {
            if (count == 60 * fps)
                throw std::runtime_error{"the condition did not hold within a minute"};
            tick();
        }
        return count;
    }

    /// The most whole ticks that fit in `time`.
    [[nodiscard]] int ticks_in(Duration time) const { return static_cast<int>(time * fps / 1s); }

    Lines lines(std::string_view who) { return about(who, output_ += transcript.take()); }

    /// The same without the times.
    Lines states(std::string_view who) {
        Lines words = lines(who);
        for (std::string& line : words)
            line.erase(0, line.find(' ') + 1);
        return words;
    }

    int fps;
    Scheduler scheduler;
    Transcript transcript{scheduler};
    SceneType scene;

private:
    [[nodiscard]] int ticks_to(Duration time) const {
        return static_cast<int>(first_tick_from(time, fps) - ticks_);
    }

    std::int64_t ticks_ = 0;
    std::string output_;
};

} // namespace demo
