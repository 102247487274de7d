#include "saves/format.hpp"

#include "base/utf8.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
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
    if (number == 0 && std::signbit(number))
        return "-0";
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
    if (word && *word == "-0")
        return -0.0;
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
    const auto has_odd_key = [](const Json::object_t::value_type& member) {
        return member.first.starts_with('$') || !is_utf8(member.first);
    };
    if (json.is_structured())
        std::ranges::for_each(json, escape_values);
    if (auto* members = json.get_ptr<Json::object_t*>();
        members && std::ranges::any_of(*members, has_odd_key)) {
        Json::array_t pairs;
        for (auto& [key, value] : *members)
            pairs.emplace_back(Json::array_t{text_to_json(key), std::move(value)});
        json = Json{{"$object", std::move(pairs)}};
    } else if (json.is_number_float()) {
        if (Json word = real_to_json(json.get<double>()); word.is_string())
            json = Json{{"$real", std::move(word)}};
    } else if (json.is_string() && !is_utf8(json.get_ref<const std::string&>())) {
        json = Json{{"$text", text_to_json(json.get_ref<const std::string&>())}};
    }
}

void unescape_values(Json& json) {
    const auto only = [&](std::string_view key) {
        return json.size() == 1 ? find_member(json, key) : nullptr;
    };
    const Json* real = only("$real");
    const Json* text = only("$text");
    if (const auto number = real ? real_from_json(*real) : std::nullopt) {
        json = *number;
    } else if (auto bytes = text ? text_from_json(*text) : std::nullopt) {
        json = std::move(*bytes);
    } else if (only("$int") && !unquoted_integer(json).is_null()) {
        json = unquoted_integer(json);
    } else if (json.is_structured()) {
        if (const Json* pairs = only("$object"); pairs && pairs->is_array()) {
            Json::object_t members;
            for (Json& pair : json.front()) {
                if (const auto key = pair.is_array() && pair.size() == 2 ? text_from_json(pair[0])
                                                                         : std::nullopt)
                    members.emplace(*key, std::move(pair[1]));
            }
            json = std::move(members);
        }
        std::ranges::for_each(json, unescape_values);
    }
}

void quote_large_integers(Json& json) {
    constexpr std::int64_t largest = std::int64_t{1} << 53;
    if (json.is_structured())
        std::ranges::for_each(json, quote_large_integers);
    else if (json.is_number_unsigned()
                 ? json.get<std::uint64_t>() > largest
                 : json.is_number_integer() && (json > largest || json < -largest))
        json = Json{{"$int", json.dump()}};
}

Json unquoted_integer(const Json& json) noexcept {
    if (json.is_number_integer())
        return json;
    const Json* quoted = find_member(json, "$int");
    const auto* digits = quoted ? quoted->get_ptr<const std::string*>() : nullptr;
    const auto parse = [digits](auto number) {
        const char* end = digits->data() + digits->size();
        const auto [stop, error] = std::from_chars(digits->data(), end, number);
        return stop == end && error == std::errc{} ? Json(number) : Json{};
    };
    return !digits                    ? Json{}
           : digits->starts_with('-') ? parse(std::int64_t{})
                                      : parse(std::uint64_t{});
}

bool is_as_saved(Json written, const Json& saved) {
    if (written == saved)
        return true;
    // Either may be of version 1, which escaped less.
    Json plain = saved;
    unescape_values(plain);
    unescape_values(written);
    return written == plain || (written == "-0" && plain == 0);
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
