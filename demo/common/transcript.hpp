#pragma once

#include "common/game.hpp"

#include <string>
#include <string_view>
#include <utility>

namespace demo {

/// Writes a line for each state entered and each thing said, such as `2.750 bomb Boom!`.
class Transcript {
public:
    explicit Transcript(Scheduler& scheduler);

    /// A replay says nothing, since its words were said before the save.
    void say(std::string_view who, std::string_view words);

    /// The lines written since the last call.
    [[nodiscard]] std::string take() { return std::exchange(text_, {}); }

private:
    void write(Duration at, std::string_view who, std::string_view words);

    Scheduler& scheduler_;
    std::string text_;
    Watch watch_;
};

} // namespace demo
