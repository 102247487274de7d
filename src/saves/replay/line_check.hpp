#pragma once

#include <optional>
#include <string_view>

namespace costate::detail {

/// Whether this compiler gives the last line of a wait that spans several, or else the first.
#if defined(__GNUC__) && !defined(__clang__)
inline constexpr bool compiler_gives_last_lines = true;
#else
inline constexpr bool compiler_gives_last_lines = false;
#endif

/// Notices when a replay meets a history's waits on other lines.
///
/// g++ 12 tells a coroutine only its last line, and other compilers its first. So a line is counted
/// from that one, and is negative with g++ 12. Between the two ways of counting, only the distances
/// between waits can be compared. Between compilers that differ in any way, only the waits that
/// usually fit on one line are compared.
class LineCheck {
public:
    explicit LineCheck(bool save_has_last_lines) noexcept
        : has_other_ends_(save_has_last_lines != compiler_gives_last_lines) {}

    /// By how many lines the wait has moved. It is zero after the first that has.
    int find_move(std::string_view shape, int saved_line, int line) noexcept {
        const bool has_other_origin = (saved_line < 0) != (line < 0);
        if ((has_other_origin || has_other_ends_) && !is_usually_one_line(shape))
            return 0;
        int move = line - saved_line;
        if (has_other_origin) {
            offset_ = offset_.value_or(move);
            move -= *offset_;
        }
        if (has_moved_)
            return 0;
        has_moved_ = move != 0;
        return move;
    }

private:
    static bool is_usually_one_line(std::string_view shape) noexcept {
        return shape.find_first_of("(:") == std::string_view::npos && shape != "until" &&
               shape != "over" && shape != "each_frame" && shape != "property" &&
               shape != "chord" && shape != "sequence";
    }

    bool has_other_ends_;
    /// Between the two ways of counting.
    std::optional<int> offset_;
    bool has_moved_ = false;
};

} // namespace costate::detail
