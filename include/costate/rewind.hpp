#pragma once

// Puts a scheduler back to an earlier moment, with every state on its line and with its locals.
//
// The contract: nothing in the scheduler's arena may own memory outside it. So no std::string or
// std::vector is held across a wait or kept in the world; use std::pmr containers on `resource()`.
// `snapshot` and `restore` refuse a breach. For that, link the CMake target costate::rewind_check.

#include <costate/detail/frame.hpp>
#include <costate/detail/memory.hpp>
#include <costate/detail/tags.hpp>
#include <costate/duration.hpp>
#include <costate/heap_hooks.hpp>
#include <costate/scheduler.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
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
        : KeepAlive(Role::for_state, sizeof(Made)), value(construct(std::forward<Args>(args)...)) {
        // NOLINTNEXTLINE(bugprone-sizeof-expression): the object may be a pointer.
        tag_block(TagKind::object, detail::object_address(value), sizeof(T), &signature_with<T>,
                  // NOLINTNEXTLINE(bugprone-use-after-move): only the address is taken.
                  {borrowed_address<Args>(args)...});
    }

    template <class... Args>
    static T construct(Args&&... args) {
        if constexpr (std::is_constructible_v<T, Args...>)
            return T(std::forward<Args>(args)...);
        else
            return T{std::forward<Args>(args)...};
    }

    T value;
};

/// The heap blocks that an arena or a snapshot points to. If one is deleted, its memory is not used
/// again while any `Pins` has it.
class Pins {
public:
    Pins() noexcept = default;
    Pins(const Pins& other) { assign(other.blocks_); }
    Pins(Pins&& other) noexcept = default;
    Pins& operator=(const Pins& other);
    Pins& operator=(Pins&& other) noexcept;
    ~Pins();

    void assign(const std::vector<std::uintptr_t>& blocks);

private:
    std::vector<std::uintptr_t> blocks_;
};

class HeapCheck;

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
    detail::Pins pins_;
};

/// Takes and restores snapshots of one scheduler. Make it before the scheduler's machines.
class Rewind {
public:
    struct Unchecked {
        explicit Unchecked() = default;
    };
    static constexpr Unchecked unchecked{};

    /// An `Error` unless the program links `costate::rewind_check`, or calls the two hooks of
    /// <costate/heap_hooks.hpp>.
    explicit Rewind(Scheduler& scheduler);
    /// Does not look for heap memory in the arena. It is for a shipping build of a game that has
    /// been tested with the check.
    Rewind(Scheduler& scheduler, Unchecked);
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

    /// Tells the check that `object` is safe. If it is outside the arena, pointers to it pass until
    /// it is deleted. If it is in the arena, its bytes are skipped until its state or the object
    /// around it ends, or a snapshot from before this call is restored. A state may call this.
    template <class T>
        requires std::is_object_v<T>
    void allow(T& object) {
        // NOLINTNEXTLINE(bugprone-sizeof-expression): the object may be a pointer.
        allow_bytes(detail::object_address(object), sizeof(T));
    }

    template <class T>
    void allow(const T&& temporary) = delete; // Pass the object itself, not its address or a copy.

    /// The arena, for `std::pmr` containers that are themselves in it.
    [[nodiscard]] std::pmr::memory_resource* resource() const noexcept;

    [[nodiscard]] Snapshot snapshot() const;
    /// Reuses the memory of `into`.
    void snapshot(Snapshot& into) const;

    /// Returns the arena to what it was in `snapshot`. It runs no exit action, entry code or
    /// destructor. Observers and `on_error` are not rewound.
    void restore(const Snapshot& snapshot);

private:
    Rewind(Scheduler& scheduler, bool is_checked);

    void allow_bytes(const volatile void* bytes, std::size_t size);
    detail::KeepAlive& keep(detail::KeepAlive* (*create)(void* context), void* context);

    detail::SchedulerData* scheduler_;
    std::uint64_t id_;
    /// Null if it is unchecked.
    std::unique_ptr<detail::HeapCheck> check_;
};

} // namespace costate
