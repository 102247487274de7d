#include "play/time.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace demo {
namespace {

constexpr std::int64_t billion = 1'000'000'000;

bool all_digits(std::string_view text) {
    return text.find_first_not_of("0123456789") == std::string_view::npos;
}

} // namespace

std::optional<std::chrono::nanoseconds> parse_seconds(std::string_view text) {
    if (text.ends_with('s') || text.ends_with('S'))
        text.remove_suffix(1);
    const std::size_t point = std::min(text.find_first_of(".,"), text.size());
    const std::string_view whole = text.substr(0, point);
    const std::string_view fraction = text.substr(std::min(point + 1, text.size()));
    if (!all_digits(whole) || !all_digits(fraction) || (whole.empty() && fraction.empty()))
        return std::nullopt;

    std::int64_t count = 0;
    for (const char digit : whole)
        count = std::min<std::int64_t>((count * 10) + (digit - '0'), latest_time.count() + 1);
    for (std::size_t place = 0; place < 9; ++place)
        count = (count * 10) + (place < fraction.size() ? fraction[place] - '0' : 0);
    return std::chrono::nanoseconds{count};
}

std::int64_t first_tick_from(std::chrono::nanoseconds time, int fps) {
    // Whole seconds apart, because nanoseconds times fps can overflow.
    return (time.count() / billion * fps) +
           ((time.count() % billion * fps + billion - 1) / billion);
}

std::string start_of_tick(std::int64_t tick, int fps) {
    // Rounded down, to a unit no longer than a tick.
    if (fps <= 1000)
        return fmt::format("{}.{:03}", tick / fps, tick % fps * 1000 / fps);
    return fmt::format("{}.{:06}", tick / fps, tick % fps * 1'000'000 / fps);
}

} // namespace demo
