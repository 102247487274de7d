#pragma once

#include <costate/duration.hpp>
#include <costate/transition.hpp>

#include <string>
#include <string_view>

namespace costate::detail {

/// As in "1.500": to the millisecond.
std::string seconds(Duration duration);

/// As in "after 2 s", "after 0.5 to 3 s" or "pressed". Only a timer shows its lengths.
std::string cause_of(std::string_view cause, Duration shortest, Duration longest);
/// The same with its label, as in `until "sees player"`.
std::string cause_of(const Transition& transition);

/// `label` in double quotes and on one line, with the escapes of a string literal.
std::string quoted_label(std::string_view label);

/// The last part of a path.
std::string_view file_name_of(std::string_view path) noexcept;

/// As in "keep::Guard::patrol". Empty for none.
std::string qualified_name(const Definition* definition);

} // namespace costate::detail
