#include "saves/format.hpp"

#include "base/utf8.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace costate::detail {

std::optional<Status> status_of(const Frame& frame) noexcept {
    // clang-format off
    switch (frame.progress) {
    case Progress::idle: return Status::unstarted;
    case Progress::runnable: return Status::entered;
    case Progress::waiting: return Status::waiting;
    case Progress::yielded: return Status::yielded;
    case Progress::exited: return Status::exited;
    case Progress::returned: return Status::returned;
    default: return std::nullopt;
    }
    // clang-format on
}

Json real_to_json(double number) {
    if (std::isfinite(number))
        return number;
    return std::isnan(number) ? "nan" : number > 0 ? "inf" : "-inf";
}

std::optional<double> real_from_json(const Json& json) noexcept {
    using Range = std::numeric_limits<double>;
    if (json.is_number())
        return json.get<double>();
    const auto* word = json.get_ptr<const std::string*>();
    if (word && *word == "nan")
        return Range::quiet_NaN();
    if (word && (*word == "inf" || *word == "-inf"))
        return *word == "inf" ? Range::infinity() : -Range::infinity();
    return std::nullopt;
}

Json text_to_json(std::string_view text) {
    if (is_utf8(text))
        return text;
    Json bytes = Json::array();
    for (const char byte : text)
        bytes.push_back(static_cast<unsigned char>(byte));
    return bytes;
}

std::optional<std::string> text_from_json(const Json& json) {
    if (json.is_string())
        return json.get<std::string>();
    if (!json.is_array())
        return std::nullopt;
    std::string text;
    for (const Json& byte : json) {
        if (!byte.is_number_unsigned() || byte.get<std::uint64_t>() > 0xff)
            return std::nullopt;
        text += static_cast<char>(byte.get<unsigned char>());
    }
    return text;
}

void escape_values(Json& json) {
    if (json.is_structured())
        std::ranges::for_each(json, escape_values);
    else if (json.is_number_float() && !std::isfinite(json.get<double>()))
        json = Json{{"$real", real_to_json(json.get<double>())}};
    else if (json.is_string() && !is_utf8(json.get_ref<const std::string&>()))
        json = Json{{"$text", text_to_json(json.get_ref<const std::string&>())}};
}

void unescape_values(Json& json) {
    const Json* real = json.size() == 1 ? find_member(json, "$real") : nullptr;
    const Json* text = json.size() == 1 ? find_member(json, "$text") : nullptr;
    if (const auto number = real ? real_from_json(*real) : std::nullopt)
        json = *number;
    else if (auto bytes = text ? text_from_json(*text) : std::nullopt)
        json = std::move(*bytes);
    else if (json.is_structured())
        std::ranges::for_each(json, unescape_values);
}

const Json* find_member(const Json& json, std::string_view key) noexcept {
    const auto* members = json.get_ptr<const Json::object_t*>();
    if (!members)
        return nullptr;
    // Objects have few members, and most keys differ in their length.
    for (const auto& [name, value] : *members) {
        if (name == key)
            return &value;
    }
    return nullptr;
}

// Recursion stops at the limit, so it needs little stack.
std::string find_excess(const Json& json, std::size_t depth) {
    if (depth > deepest_nesting)
        return fmt::format("nests more than {} levels deep", deepest_nesting);
    if (json.size() > most_items)
        return fmt::format("has a list of more than {} items", most_items);
    for (const Json& item : json) {
        if (!item.is_structured())
            continue;
        if (std::string excess = find_excess(item, depth + 1); !excess.empty())
            return excess;
    }
    return {};
}

} // namespace costate::detail
