#pragma once

// A wait's shape: its kind, its branches, and the names of the states and tasks that it starts.
// A replay must meet waits of the same shapes.

#include "saves/catalogue.hpp"
#include "saves/record/tape_format.hpp"
#include "waits/wait_type.hpp"

#include <span>
#include <string>

namespace costate::detail {

/// The branches of a group, or the trigger of an `on`.
inline std::span<Wait* const> parts_of(const Wait& wait) noexcept {
    if (wait.kind == NodeKind::on)
        return {&static_cast<const On&>(wait).trigger, 1};
    if (wait.kind < NodeKind::race)
        return {};
    return {static_cast<const Group&>(wait).branches, static_cast<const Group&>(wait).size};
}

/// Where the result of a wait with no branches is. `results` is what the headers have said, if any.
inline const ResultType* result_of(const Wait& wait, const ResultType* results) noexcept {
    return results && results->type ? results : type_of(wait).result;
}

/// For a wait that has not begun. It also marks the frames that it holds as first children.
void put_shape(Tape& tape, const Wait& wait);

/// Appends the shape as saves have it, such as `race(on(until),after,call:stalk)`. With a
/// catalogue, states that a patch has renamed have their former names.
void take_shape(TapeReader& tape, std::string& text, const Catalogue* renames = nullptr);

/// For a wait that has not begun. `left_out` may be one of its branches.
Digest digest_of(const Wait& wait, const Wait* left_out = nullptr) noexcept;

} // namespace costate::detail
