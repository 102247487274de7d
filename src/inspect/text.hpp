#pragma once

#include <costate/duration.hpp>
#include <costate/transition.hpp>

#include <string>
#include <string_view>

namespace costate::detail {

/// As in "2 s" or "0.54 s": to the microsecond, without trailing zeros.
std::string exact_seconds(Duration duration);

/// As in "1.500": to the millisecond.
std::string seconds(Duration duration);

/// As in "after 2 s" or "pressed".
std::string cause_of(const Transition& transition);

/// `text` with each byte that is not part of valid UTF-8 replaced by U+FFFD, and each ASCII
/// character replaced by `escape(character)` unless that is empty.
std::string escaped(std::string_view text, std::string (*escape)(char));

} // namespace costate::detail
