#pragma once

// A wait's shape: its kind, its branches, and the names of the states and tasks that it starts.
// A replay must meet waits of the same shapes.

#include "saves/catalogue.hpp"
#include "saves/record/tape_format.hpp"

#include <cstddef>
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

/// For a wait that has not begun. It also marks the frames that it holds as first children.
void put_shape(Tape& tape, const Wait& wait);

/// Appends the shape as saves have it, such as `race(on(until),after,call:stalk)`. With a
/// catalogue, states that a patch has renamed have their former names.
void take_shape(TapeReader& tape, std::string& text, const Catalogue* renames = nullptr);

/// How many bytes of a wait are the library's own, without its branches, callable and result.
std::size_t own_size_of(const Wait& wait) noexcept;

} // namespace costate::detail
