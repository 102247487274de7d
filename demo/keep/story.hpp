#pragma once

#include "common/game.hpp"

#include <array>
#include <string>
#include <string_view>

namespace demo::keep {

struct Keep;

/// The opening cutscene and the talk with the hermit. No wait in it needs a key, so
/// `fast_forward` can run it to its end.
struct Story {
    static constexpr Duration pan_time = 1500ms;
    static constexpr Duration walk_time = 1500ms;
    static constexpr Duration line_time = 3s;
    static constexpr Duration answer_time = 8s;
    static constexpr Duration gate_time = 1500ms;
    static constexpr std::array<std::string_view, 2> answers{"How is he beaten?",
                                                             "I need no advice."};

    explicit Story(Keep& world);

    void fields(auto& f) {
        f("pan", pan);
        f("speaker", speaker);
        f("words", words);
        f("machine", machine);
    }

    Keep& keep;
    float pan = 0; ///< The camera, from 0 on the hero to 1 on the throne.
    std::string speaker;
    std::string words; ///< Empty while nobody speaks.
    Machine machine;
};

State cutscene(Story& story);
State question(Story& story);
State advice(Story& story);
State rebuke(Story& story);
State gift(Story& story);
State opening_gate(Story& story);

} // namespace demo::keep
