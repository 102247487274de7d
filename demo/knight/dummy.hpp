#pragma once

#include "common/transcript.hpp"
#include "knight/knight.hpp"

#include <functional>
#include <set>
#include <string>
#include <string_view>

namespace demo {

/// Calls out each move that the knight's two machines combine into, and swings to test his guard.
struct Dummy {
    static constexpr float reach = 2.4F;
    static constexpr Vec2 position{3, 0};
    static constexpr Duration wind_up_time = 1s;
    static constexpr Duration swing_time = 400ms;
    static constexpr Duration reel_time = 400ms;

    Dummy(Scheduler& scheduler, Transcript& lines, Knight& pupil)
        : transcript(lines), knight(pupil), machine(scheduler, "dummy") {}

    [[nodiscard]] bool knight_near() const {
        return std::abs(knight.position.x - position.x) < reach;
    }

    [[nodiscard]] bool knight_faces_it() const {
        return knight_near() && (position.x - knight.position.x) * knight.facing >= 0;
    }

    void say(std::string_view words) {
        transcript.say("dummy", words);
        verdict = words;
        verdicts.emplace(words);
    }

    void fields(auto& f) {
        f("verdict", verdict);
        f("verdicts", verdicts);
        f("machine", machine);
    }

    Transcript& transcript;
    Knight& knight;
    std::string verdict;                         ///< The latest thing said.
    std::set<std::string, std::less<>> verdicts; ///< All things said.
    Machine machine;
};

State resting(Dummy& dummy);
State winding_up(Dummy& dummy);
State swinging(Dummy& dummy);
State reeling(Dummy& dummy);

} // namespace demo
