#include "saves/check/json_field.hpp"

#include "base/immortal.hpp"
#include "saves/problems.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace costate::detail {

void refuse_damage(std::string_view what) {
    refuse_load(fmt::format("the document is damaged: {}. Load another save", what));
}

std::optional<std::int64_t> integer_from_json(const Json& json, std::int64_t least,
                                              std::int64_t most) noexcept {
    const Json whole = unquoted_integer(json);
    if (whole.is_null() ||
        (whole.is_number_unsigned() && !std::in_range<std::int64_t>(whole.get<std::uint64_t>())))
        return std::nullopt;
    const auto number = whole.get<std::int64_t>();
    return least <= number && number <= most ? std::optional{number} : std::nullopt;
}

const Json& Field::json() const noexcept {
    return json_ ? *json_ : immortal<Json>();
}

void Field::refuse(std::string_view expected) const {
    refuse_damage(json_ ? fmt::format("\"{}\" is not {}", key_, expected)
                        : fmt::format("\"{}\" is missing", key_));
}

Field Field::operator[](std::string_view key) const {
    if (json_ && !json_->is_object())
        refuse("an object");
    return {json_ ? find_member(*json_, key) : nullptr, key};
}

std::span<const Json> Field::items() const {
    if (!json_)
        return {};
    if (!json_->is_array())
        refuse("an array");
    return json_->get_ref<const Json::array_t&>();
}

bool Field::flag() const {
    if (json_ && !json_->is_boolean())
        refuse("true or false");
    return json_ && json_->get<bool>();
}

std::int64_t Field::integer(std::int64_t least, std::int64_t most) const {
    const auto number = integer_from_json(json(), least, most);
    if (!number)
        refuse(fmt::format("a whole number from {} to {}", least, most));
    return *number;
}

std::size_t Field::index(std::size_t size) const {
    return static_cast<std::size_t>(integer(0, static_cast<std::int64_t>(size) - 1));
}

std::uint64_t Field::word() const {
    const Json whole = unquoted_integer(json());
    return whole.is_number_unsigned() ? whole.get<std::uint64_t>()
                                      : static_cast<std::uint64_t>(span().count());
}

double Field::real(double least, double most) const {
    const std::optional<double> number = real_from_json(json());
    if (!number || !(least <= *number && *number <= most))
        refuse(fmt::format("a number from {} to {}", least, most));
    return *number;
}

std::string Field::text() const {
    std::optional<std::string> text = text_from_json(json());
    if (!text)
        refuse("text");
    return std::move(*text);
}

std::size_t Field::choice(std::span<const std::string_view> words) const {
    const auto* word = json().get_ptr<const std::string*>();
    const auto found = word ? std::ranges::find(words, *word) : words.end();
    if (found == words.end())
        refuse("one of the format's words");
    return static_cast<std::size_t>(found - words.begin());
}

} // namespace costate::detail
