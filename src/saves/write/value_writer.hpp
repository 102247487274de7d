#pragma once

#include "saves/format.hpp"
#include "saves/record/recording.hpp"
#include "saves/write/save_index.hpp"

#include <string>
#include <unordered_map>
#include <vector>

namespace costate::detail {

/// Turns values into JSON. One that cannot be saved becomes `{"unknown": true}`, and sets
/// `failure`.
class ValueWriter {
public:
    /// With no index it writes only what is the same in every save, and fails for a library object
    /// or a local. Such JSON is for comparing.
    ValueWriter(const SavesData& saving, const NameTable& named, SaveIndex* numbers) noexcept
        : saves(saving), names(named), index(numbers) {}

    Json take_value(TapeReader& tape);
    Json value(const ValueType& type, const void* value);
    /// Those that a recorded frame had at its start, or has now if it has not started.
    Json arguments(Frame& frame);

    /// The listed functions that have that name and those parameters.
    const std::vector<const Listing*>& candidates(const FunctionOfFrame& function);
    /// The listing of a frame's function, or null. `arguments` serve to make a frame to compare.
    const Listing* find_listing(const FunctionOfFrame& function, const Json& arguments);
    /// Says that the function is not listed, and how to list it.
    [[nodiscard]] std::string describe_unlisted(const FunctionOfFrame& function) const;

    const SavesData& saves;
    const NameTable& names;
    SaveIndex* const index;
    /// The first value since this was cleared that could not be saved, and the fix.
    std::string failure;

private:
    Json take_list(TapeReader& tape, std::size_t size);
    Json take_member(TapeReader& tape);
    Json take_reference(TapeReader& tape);
    Json take_coroutine(TapeReader& tape);
    Json take_library_value(ValueTag tag, TapeReader& tape);
    Json refer_to_object(std::uint64_t serial, std::string_view what);
    Json fail(std::string what);

    /// By the address of a function's signature.
    std::unordered_map<const char*, std::vector<const Listing*>> candidates_;
};

} // namespace costate::detail
