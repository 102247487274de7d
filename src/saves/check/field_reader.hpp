#pragma once

#include "saves/check/json_field.hpp"
#include "saves/replay/value_reader.hpp"

#include <utility>

namespace costate::detail {

/// Checks or reads the fields in `json`. The values in it are of `type`, or unknown if that is
/// null.
class FieldReader final : public Fields {
public:
    FieldReader(Job done, Field json, ValueReader& values, const ValueType* type = nullptr) noexcept
        : Fields(done), json_(json), values_(values), type_(type) {
        displaced = values.displaced();
    }

    bool has(Key key, bool) override { return static_cast<bool>(at(key)); }
    void flag(Key key, bool& value) override { value = at(key).flag(); }
    void word(Key key, std::uint64_t& value) override { value = at(key).word(); }
    void real(Key key, double& value, double least, double most) override {
        value = at(key).real(least, most);
    }
    std::size_t choice(Key key, std::size_t, std::span<const Key> words) override {
        return at(key).choice(words);
    }

    Boxed value(Key key, const Event*) override {
        if (!type_ || has_lost)
            return Boxed{};
        Boxed read = values_.read_value(*type_, at(key).json());
        has_lost = !read.get();
        return job == Job::read ? std::move(read) : Boxed{};
    }

    void group(Key key, const std::function<void()>& members) override {
        const Field outer = std::exchange(json_, at(key));
        members();
        json_ = outer;
    }

    std::size_t list(Key key, std::size_t, const std::function<void(std::size_t)>& item) override {
        const Field all = at(key);
        for (std::size_t index = 0; index < all.items().size(); ++index) {
            const Field outer = std::exchange(json_, all.item(all.items()[index]));
            item(index);
            json_ = outer;
        }
        return all.items().size();
    }

    // What has passed the check can fail in a read only if a patch has changed a local's type.
    void require(bool holds, Key key, std::string_view expected) override {
        if (!holds && job == Job::check)
            at(key).refuse(expected);
        if (!holds && !std::exchange(has_lost, true))
            values_.failure = "its " + std::string{key};
    }

    /// Something could not be read. The `failure` of the values' reader says what.
    bool has_lost = false;

private:
    std::int64_t integer(Key key, std::int64_t, std::int64_t least, std::int64_t most) override {
        return at(key).integer(least, most);
    }

    [[nodiscard]] Field at(Key key) const { return key.empty() ? json_ : json_[key]; }

    Field json_;
    ValueReader& values_;
    const ValueType* type_;
};

} // namespace costate::detail
