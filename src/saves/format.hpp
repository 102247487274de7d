#pragma once

// The words and limits of the save format, and the JSON of what JSON itself cannot hold.
// docs/save-format.md describes it.

#include "machine/history.hpp"
#include "objects/kinds.hpp"

#include <nlohmann/json.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace costate::detail {

using Json = nlohmann::json;

inline constexpr std::string_view format_name = "costate";
inline constexpr std::uint64_t format_version = 2;

/// How deep arrays and objects may nest, and how many items one of them may have.
inline constexpr std::size_t deepest_nesting = 256;
inline constexpr std::size_t most_items = 1'000'000;

/// What a frame did last.
enum class Status : std::uint8_t { unstarted, entered, waiting, yielded, exited, returned };

// Each is in the order of its enum: `Status`, `Query`, `Flaw` and `Skipped`.
inline constexpr auto status_words = std::to_array<std::string_view>(
    {"unstarted", "entered", "waiting", "yielded", "exited", "returned"});
inline constexpr auto query_words = std::to_array<std::string_view>(
    {"saved",         "made",     "now",        "name",    "id",           "running", "state",
     "time_in_state", "is_in",    "paused",     "speed",   "fast_forward", "elapsed", "down",
     "value",         "take",     "suspended",  "size",    "available",    "get",     "target",
     "stopwatch",     "skipping", "has_permit", "members", "added"});
inline constexpr auto flaw_words =
    std::to_array<std::string_view>({"", "too_long", "caught_exception", "out_of_memory",
                                     "unsaveable_value", "diverged", "changed_local"});
inline constexpr auto call_words =
    std::to_array<std::string_view>({"go", "spawn", "stop", "end", "add", "resume", "callback"});
static_assert(call_words.size() == static_cast<std::size_t>(Skipped::count));
static_assert(query_words.size() == static_cast<std::size_t>(Query::count));

/// Nothing for a frame that has thrown, or has run off the end of a task with a result.
std::optional<Status> status_of(const Frame& frame) noexcept;

/// A number, or "inf", "-inf", "nan" or "-0".
Json real_to_json(double number);
std::optional<double> real_from_json(const Json& json) noexcept;

/// A string, or an array of bytes if it is not UTF-8.
Json text_to_json(std::string_view text);
std::optional<std::string> text_from_json(const Json& json);

/// Does the same to the numbers, strings and keys in a listed type's JSON, as `{"$real": ...}`,
/// `{"$text": ...}` and `{"$object": ...}`. The second undoes that and `quote_large_integers`.
void escape_values(Json& json);
void unescape_values(Json& json);

/// Turns each integer that a `double` cannot hold into `{"$int": "digits"}`, for tools that have no
/// other numbers.
void quote_large_integers(Json& json);
/// The integer that `json` is or quotes. Else null.
Json unquoted_integer(const Json& json) noexcept;
/// Whether a value that has just been written is what a document has.
bool is_as_saved(Json written, const Json& saved);

/// The member of an object, or null if there is none or `json` is no object.
const Json* find_member(const Json& json, std::string_view key) noexcept;

/// A flag that is not set is left out.
inline void add_flag(Json::object_t& json, const char* key, bool is_set) {
    if (is_set)
        json.emplace(key, true);
}

/// The limit that an array or object is past, as part of a sentence. Empty if there is none.
std::string find_excess(const Json& json, std::size_t depth = 1);

} // namespace costate::detail
