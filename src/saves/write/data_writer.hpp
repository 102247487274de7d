#pragma once

#include "saves/data/pasts.hpp"
#include "saves/record/local_stopwatches.hpp"
#include "saves/write/value_writer.hpp"

#include <cstddef>
#include <cstdint>
#include <unordered_map>
#include <vector>

namespace costate::detail {

/// Writes the data of a game's fields, as it is and as the pasts of its frames have it. Each
/// version of a holder's data is written once, as what differs from the next newer one.
class DataWriter {
public:
    /// Refuses a field that cannot be saved.
    explicit DataWriter(ValueWriter& values);

    /// Adds what `pasts` has for its stretch at that place to the stretch's `step`.
    void write_past(const Pasts& pasts, std::size_t place, Json::object_t& step) const;

    /// The document's "data". It comes after all frames and values.
    Json finish();

    const LocalStopwatches stopwatches;

private:
    std::size_t add_holder(Holder& holder);
    void write_new_holders();
    Json write_holder(Holder& holder, std::vector<const Version*>& versions);
    Json write_field(const Holder& holder, std::size_t index, const void* value);

    ValueWriter& values_;
    GameData& game_;
    std::vector<std::pair<Holder*, std::vector<const Version*>>> holders_;
    std::unordered_map<const Holder*, std::size_t> places_;
    /// Versions whose JSON is the same share a number.
    std::unordered_map<const Version*, std::int64_t> numbers_;
    std::int64_t version_count_ = 0;
    /// Those of all stretches, in order.
    std::vector<std::uint64_t> stamps_;
    Json::array_t written_;
};

} // namespace costate::detail
