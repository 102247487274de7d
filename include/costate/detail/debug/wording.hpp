#pragma once

// The words that the SFML panel and the debugger have in common.

#include <costate/detail/debug/journal.hpp>

#include <string>
#include <string_view>
#include <vector>

namespace costate::detail::debug {

/// A row of a live tree as a panel has it. An `on` shares the row of a plain wait that triggers it.
struct Row {
    Activity activity;
    /// As in "chase", "on until" or "laps =".
    std::string title;
    /// As in "-> chase", if it is known.
    std::string successor;
};

std::vector<Row> rows_of(std::vector<Activity> tree);

/// `text` as valid UTF-8 on one line.
std::string printable(std::string_view text);
/// As in "guard.cpp:12". Empty if there is no file.
std::string file_and_line(std::string_view file, int line);
/// As in "chase > slam", "chase starts" or "slam ends".
std::string change_of(const Transition& transition);
/// As in "after 2 s" or `until "sees player"`.
std::string reason_for(const Transition& transition);
std::string_view word_for(Phase phase) noexcept;

} // namespace costate::detail::debug
