#pragma once

#include <optional>
#include <string_view>

namespace costate::detail {

/// Notices when a replay meets a history's waits on other lines.
///
/// g++ 12 tells a coroutine only its last line, and other compilers its first. So a line is counted
/// from that one, and is negative with g++. They also give opposite ends of a wait that spans
/// several lines. Between the two kinds of compiler, only the distances between waits that usually
/// fit on one line can be compared.
class LineCheck {
public:
    /// By how many lines the wait has moved. It is zero after the first that has.
    int find_move(std::string_view shape, int saved_line, int line) noexcept {
        int move = line - saved_line;
        if ((saved_line < 0) != (line < 0)) {
            if (!is_usually_one_line(shape))
                return 0;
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

    /// Between the two ways of counting.
    std::optional<int> offset_;
    bool has_moved_ = false;
};

} // namespace costate::detail
