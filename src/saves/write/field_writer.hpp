#pragma once

#include "saves/format.hpp"
#include "schedule/fields.hpp"

#include <utility>

namespace costate::detail {

/// Adds fields to `json`, which stays null if there are none.
class FieldWriter final : public Fields {
public:
    explicit FieldWriter(Json& json, std::function<Json(const Event&)> write_value = {}) noexcept
        : Fields(Job::write), json_(&json), write_value_(std::move(write_value)) {}

    bool has(Key, bool is_written) override { return is_written; }
    void null(Key key) override { at(key) = nullptr; }
    void flag(Key key, bool& value) override { at(key) = value; }
    void word(Key key, std::uint64_t& value) override { at(key) = value; }
    void real(Key key, double& value, double, double) override { at(key) = value; }
    void require(bool, Key, std::string_view) override {}

    std::size_t choice(Key key, std::size_t place, std::span<const Key> words) override {
        at(key) = words[place];
        return place;
    }

    Boxed value(Key key, const Event* written) override {
        at(key) = write_value_(*written);
        return Boxed{};
    }

    void group(Key key, const std::function<void()>& members) override {
        Json* outer = std::exchange(json_, &at(key));
        members();
        json_ = outer;
    }

    std::size_t list(Key key, std::size_t size,
                     const std::function<void(std::size_t)>& item) override {
        for (std::size_t index = 0; index < size; ++index) {
            Json* outer = std::exchange(json_, &at(key).emplace_back());
            item(index);
            json_ = outer;
        }
        return size;
    }

private:
    std::int64_t integer(Key key, std::int64_t value, std::int64_t, std::int64_t) override {
        at(key) = value;
        return value;
    }

    Json& at(Key key) { return key.empty() ? *json_ : (*json_)[std::string{key}]; }

    Json* json_;
    std::function<Json(const Event&)> write_value_;
};

} // namespace costate::detail
