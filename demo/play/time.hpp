#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace demo {

inline constexpr int most_fps = 100'000;
inline constexpr std::chrono::seconds latest_time{1'000'000};

/// Reads `1.5`, `1,5`, `.5` or `1.5s` exactly, whatever the locale. Digits below a nanosecond are
/// dropped, and any time past `latest_time` is read as some time past it.
std::optional<std::chrono::nanoseconds> parse_seconds(std::string_view text);

/// The first tick, counting from 0, that starts at or after `time`.
std::int64_t first_tick_from(std::chrono::nanoseconds time, int fps);

/// When `tick` starts, in seconds, written so that it is read back as the same tick.
std::string start_of_tick(std::int64_t tick, int fps);

} // namespace demo
