#pragma once

#include "saves/replay/bindings.hpp"

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace costate::detail {

/// The JSON of a `Saved` local's next value, which `json` may only say is the same as its last.
inline const Json& recall_json(const SavedLocal& local, const Json& json) noexcept {
    if (!local.recalled || !find_member(json, "$same"))
        local.recalled = &json;
    return *static_cast<const Json*>(local.recalled);
}

/// Makes values and frames from JSON. A call that cannot gives null or false, and sets `failure`.
class ValueReader {
public:
    /// With no bindings it is a trial, and has no effect: the library's objects that it makes are
    /// empty, and references to locals lead nowhere. No such frame may start.
    ValueReader(const Catalogue& catalogue, const NameTable& names, LoadBindings* bindings) noexcept
        : catalogue_(catalogue), names_(names), bindings_(bindings) {}

    Boxed read_value(const ValueType& type, const Json& json);

    const Listing* find_listing(std::string_view name);
    Owned<Frame> make_frame(const Listing& listing, const Json& arguments);

    struct Arguments {
        std::vector<void*> addresses;
        /// The values among them. Null for the others.
        std::vector<Boxed> boxes;
    };
    std::optional<Arguments> read_arguments(const Listing& listing, const Json& json);

    /// Null for a trial.
    [[nodiscard]] Displaced* displaced() const noexcept {
        return bindings_ ? &bindings_->displaced : nullptr;
    }

    /// In a trial, a name that is missing leads nowhere too.
    bool accepts_any_name = false;
    /// What the latest call could not read, and the fix.
    std::string failure;

private:
    Boxed read_listed(const ValueType& type, const Json& json);
    Boxed read_coroutine(const ValueType& type, const Json& json);
    void* read_reference(const ValueType& type, const Json& json);
    Boxed fail(const ValueType& type);

    const Catalogue& catalogue_;
    const NameTable& names_;
    LoadBindings* bindings_;
};

} // namespace costate::detail
