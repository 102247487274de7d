#pragma once

// What is known of the library's objects by their `ValueKind` alone.

#include "machine/time_groups.hpp"
#include "schedule/fields.hpp"

#include <array>
#include <cstddef>
#include <string>
#include <string_view>

namespace costate::detail {

/// The names of their types, from `ValueKind::stopwatch` on. They are part of the save format.
inline constexpr auto object_words = std::to_array<std::string_view>(
    {"Stopwatch", "Permit", "Hold", "Roster", "Machine", "Resumable", "TimeGroup", "Signal",
     "Input", "Mailbox", "Semaphore", "Property"});
inline constexpr auto first_object = static_cast<std::size_t>(ValueKind::stopwatch);
static_assert(first_object + object_words.size() == static_cast<std::size_t>(ValueKind::wait));

inline std::string_view word_for(ValueKind object) noexcept {
    return object_words[static_cast<std::size_t>(object) - first_object];
}

/// As in "a Signal".
std::string handle_name(ValueKind kind);

/// A channel of that kind with nothing in it, for a save to be checked against.
Owned<Channel> make_blank(ValueKind kind, SchedulerData& scheduler);

void time_group_fields(TimeGroupData& group, Fields& fields);

} // namespace costate::detail
