#pragma once

#include "base/core_variables.hpp"

#include <costate/detail/handle.hpp>

#include <array>
#include <cstddef>

namespace costate::detail {

struct Frame;

/// Counts the pointers that cross an arena's border. While there are any, a restore would leave one
/// dangling, so a `Rewind` refuses it.
struct Ownership {
    /// True if a `Rewind` needs to know where handles and the owners of frames are stored.
    bool tracked = false;
    /// That `Rewind` checks for heap memory, so blocks get tags.
    bool checked = false;
    /// Memory ran out for one of those.
    bool lacks_tags = false;
    /// Its scheduler has a `Saves`, so new frames get histories.
    bool recorded = false;
    /// Frames allocated in this arena whose owner is not known to be in it.
    std::size_t loose_frames = 0;
    /// A few of those frames, so that an error message can name one.
    std::array<const Frame*, 4> named_loose_frames{};
    /// Frames and resumables that this arena's machines use, but that were allocated elsewhere.
    std::size_t foreign_frames = 0;
    /// Handles to this arena that are not known to be stored in it, by `ValueKind`.
    std::array<std::size_t, static_cast<std::size_t>(ValueKind::count)> loose_handles{};
};

/// A load follows the public objects that its replay moves and destroys.
class HandleObserver {
public:
    /// The handle to `block` now stands at `address`, or nowhere if that is null.
    virtual void note_handle(const void* block, ValueKind kind, void* address) noexcept = 0;

    /// Whether `address` is that of a named `Machine` or `Resumable`, which only the load may
    /// change.
    [[nodiscard]] virtual bool is_reserved(const void* address) const noexcept = 0;
    /// The `Machine` at `address`, which may be empty, is being destroyed.
    virtual void note_machine_ended(const void* address) noexcept = 0;
    virtual void note_empty_machine_moved(const void* from, void* to) noexcept = 0;

protected:
    ~HandleObserver() = default;
};

/// Null unless this thread is in a load.
COSTATE_THREAD_VARIABLE(HandleObserver*, handle_observer);

} // namespace costate::detail
