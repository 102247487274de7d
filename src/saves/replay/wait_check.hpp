#pragma once

#include "saves/check/document.hpp"

#include <optional>
#include <string_view>
#include <vector>

namespace costate::detail {

/// Whether this compiler gives the last line of a wait that spans several, or else the first.
#if defined(__GNUC__) && !defined(__clang__)
inline constexpr bool compiler_gives_last_lines = true;
#else
inline constexpr bool compiler_gives_last_lines = false;
#endif

/// Notices when a replay meets waits that have the shapes of a history's, and yet are others.
///
/// g++ 12 tells a coroutine only its last line, and other compilers its first. So a line is counted
/// from that one, and is negative with g++ 12. Between the two ways of counting, only the distances
/// between waits can be compared. Between compilers that differ in any way, only the waits that
/// usually fit on one line are compared.
class WaitCheck {
public:
    explicit WaitCheck(bool save_has_last_lines) noexcept
        : has_other_ends_(save_has_last_lines != compiler_gives_last_lines) {}

    /// Notes the wait that the replay has met for a step. Gives by how many lines it has moved.
    int add(const SavedStep& step, int line, Digest digest);

    /// For a function that a patch may have changed, once its last wait has been added. Says why
    /// that one may have been taken for its neighbour, or gives nothing.
    [[nodiscard]] std::string_view find_slip() const;

private:
    struct Met {
        const SavedStep* step;
        Digest digest;
        /// Nothing if the lines cannot be compared.
        std::optional<int> move;
    };

    [[nodiscard]] bool has_crossed_lines() const;
    [[nodiscard]] bool has_last_moved() const;

    bool has_other_ends_;
    /// Between the two ways of counting.
    std::optional<int> offset_;
    std::vector<Met> met_;
};

} // namespace costate::detail
