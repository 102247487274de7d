#pragma once

// Reads the parts of a document, and refuses the load if one is not as the format says.

#include "saves/format.hpp"
#include "schedule/fields.hpp"

#include <costate/duration.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace costate::detail {

[[noreturn]] void refuse_damage(std::string_view what);

/// Nothing unless it is a whole number from `least` to `most`.
std::optional<std::int64_t> integer_from_json(const Json& json, std::int64_t least,
                                              std::int64_t most) noexcept;

/// A value of the document under its key. It may be absent, which is the same as null.
class Field {
public:
    Field(const Json* json, std::string_view key) noexcept
        : json_(json && !json->is_null() ? json : nullptr), key_(key) {}

    explicit operator bool() const noexcept { return json_ != nullptr; }
    /// Null's JSON if it is absent.
    [[nodiscard]] const Json& json() const noexcept;

    /// A member of an object. Those of an absent object are absent.
    [[nodiscard]] Field operator[](std::string_view key) const;
    /// Whether it is an object with that member, even a null one.
    [[nodiscard]] bool has(std::string_view key) const noexcept {
        return json_ && find_member(*json_, key);
    }
    /// None if it is absent.
    [[nodiscard]] std::span<const Json> items() const;
    [[nodiscard]] Field item(const Json& one_of_items) const noexcept {
        return {&one_of_items, key_};
    }

    /// False if it is absent. The others refuse an absent field.
    [[nodiscard]] bool flag() const;
    [[nodiscard]] std::int64_t integer(std::int64_t least, std::int64_t most) const;
    [[nodiscard]] std::uint64_t count() const {
        return static_cast<std::uint64_t>(integer(0, largest_count));
    }
    /// One that is less than `size`.
    [[nodiscard]] std::size_t index(std::size_t size) const;
    /// Any `uint64_t`.
    [[nodiscard]] std::uint64_t word() const;
    [[nodiscard]] Duration time() const { return Duration{integer(0, largest_count)}; }
    /// A time that may be endless.
    [[nodiscard]] Duration span() const { return Duration{integer(0, endless.count())}; }
    [[nodiscard]] double real(double least, double most) const;
    [[nodiscard]] std::string text() const;
    /// Its place among `words`.
    [[nodiscard]] std::size_t choice(std::span<const std::string_view> words) const;

    /// Refuses the load, since this is not what `expected` says.
    [[noreturn]] void refuse(std::string_view expected) const;

private:
    const Json* json_;
    std::string_view key_;
};

} // namespace costate::detail
