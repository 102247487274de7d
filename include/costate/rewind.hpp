#pragma once

// Puts a scheduler back to an earlier moment, with every state on its line and with its locals.
//
// The contract: nothing in the scheduler's arena may own memory outside it. So no std::string or
// std::vector is held across a wait or kept in the world; use std::pmr containers on `resource()`.
// Linking the CMake target costate::rewind_check checks this.

#include <costate/detail/frame.hpp>
#include <costate/detail/memory.hpp>
#include <costate/detail/visitor.hpp>
#include <costate/duration.hpp>
#include <costate/scheduler.hpp>

#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <type_traits>
#include <utility>
#include <vector>

namespace costate {
namespace detail {

template <class T>
struct Made final : KeepAlive {
    template <class... Args>
    explicit Made(Args&&... args)
        : KeepAlive(Role::for_state, sizeof(Made)), value(construct(std::forward<Args>(args)...)) {}

    template <class... Args>
    static T construct(Args&&... args) {
        if constexpr (std::is_constructible_v<T, Args...>)
            return T(std::forward<Args>(args)...);
        else
            return T{std::forward<Args>(args)...};
    }

    T value;
};

} // namespace detail

/// A copy of a scheduler's arena. The `Rewind` that took it can restore it any number of times, and
/// can restore snapshots in any order. It is not a save file, and means nothing to another process.
class Snapshot {
public:
    /// The scheduler's time when it was taken.
    [[nodiscard]] Duration time() const noexcept { return time_; }

    /// Its size in bytes, which is zero for an empty snapshot.
    [[nodiscard]] std::size_t size() const noexcept { return bytes_.size(); }

private:
    friend class Rewind;

    std::vector<std::byte> bytes_;
    std::uint64_t rewind_id_ = 0;
    /// How many saves had been loaded.
    std::uint64_t loads_ = 0;
    Duration time_{};
    detail::Census visitors_;
    detail::Visitor<detail::VisitorKind::snapshot> visitor_;
};

/// Takes and restores snapshots of one scheduler. Make it before the scheduler's machines.
class Rewind {
public:
    explicit Rewind(Scheduler& scheduler);
    Rewind(const Rewind&) = delete;
    Rewind& operator=(const Rewind&) = delete;
    /// Stops the detached machines, and then destroys the objects from `make`, newest first.
    ~Rewind();

    /// Makes a `T` in the arena, where snapshots include it. Game data, machines, signals and
    /// inputs belong there. Restoring a snapshot from before this call forgets the object.
    template <class T, class... Args>
        requires std::is_object_v<T> && std::is_nothrow_destructible_v<T>
    T& make(Args&&... args) {
        auto create = [&]() -> detail::KeepAlive* {
            (detail::note_if_owned<Args>(args), ...);
            return new detail::Made<T>(std::forward<Args>(args)...);
        };
        constexpr auto call = [](void* erased) {
            return (*static_cast<decltype(create)*>(erased))();
        };
        return static_cast<detail::Made<T>&>(keep(call, &create)).value;
    }

    /// The arena, for `std::pmr` containers that are themselves in it.
    [[nodiscard]] std::pmr::memory_resource* resource() const noexcept;

    [[nodiscard]] Snapshot snapshot() const;
    /// Reuses the memory of `into`.
    void snapshot(Snapshot& into) const;

    /// Returns the arena to what it was in `snapshot`. It runs no exit action, entry code or
    /// destructor. Observers and `on_error` are not rewound.
    void restore(const Snapshot& snapshot);

private:
    detail::KeepAlive& keep(detail::KeepAlive* (*create)(void* context), void* context);

    detail::SchedulerData* scheduler_;
    std::uint64_t id_;
    detail::Visitor<detail::VisitorKind::rewind> visitor_;
};

} // namespace costate
