#pragma once

// A visitor is an object of the library's that stands in a rewound arena, but owns something
// outside that arena. A restore would bring it back with what it had then, which may have been
// freed.

#include <costate/detail/config.hpp>

#include <cstddef>
#include <cstdint>

namespace costate::detail {

enum class VisitorKind : std::uint8_t {
    // These only point outside, so a restore is safe unless one has come, moved or gone.
    watch,
    scheduler,
    rewind,
    inspector,
    handle,
    // These have containers that change, so none is safe.
    trace,
    simulation,
    snapshot,
    bindings,
};

inline constexpr std::size_t visitor_kinds = static_cast<std::size_t>(VisitorKind::bindings) + 1;

/// Either does nothing unless `address` is in an arena that has a `Rewind`. To g++, a pointer to
/// const would be a read of the object that is being made.
void note_visitor(void* address, VisitorKind kind) noexcept;
void forget_visitor(const void* address, VisitorKind kind) noexcept;

/// A member that makes its object known as a visitor, wherever that is made.
template <VisitorKind Kind>
struct Visitor {
    Visitor() noexcept { note_visitor(this, Kind); }
    Visitor(const Visitor&) noexcept : Visitor() {}
    Visitor& operator=(const Visitor&) = default;
    ~Visitor() { forget_visitor(this, Kind); }
};

/// Stands for the visitors that an arena has at one moment.
struct Census {
    std::uint32_t counts[visitor_kinds]{};
    /// The number of the latest to arrive, and its kind.
    std::uint64_t newest = 0;
    VisitorKind newest_kind{};
    /// How many have left that came before the `Rewind`.
    std::uint64_t unknown_departures = 0;
};

} // namespace costate::detail
