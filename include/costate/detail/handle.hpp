#pragma once

#include <costate/detail/kinds.hpp>

#include <utility>

namespace costate::detail {

/// Refuses the use of a handle that has been moved from.
[[noreturn]] void refuse_moved(ValueKind kind);

/// Counts a handle to `block` that now stands at `address`, and returns whether that is in the
/// block's arena. A snapshot is refused while any handle stands elsewhere.
[[nodiscard]] bool count_handle(const void* block, ValueKind kind, void* address) noexcept;
void uncount_handle(const void* block, ValueKind kind, const void* address, bool in_arena) noexcept;

/// Whether the `Machine` or `Resumable` at `address` is one that a load is filling. Until that is
/// over, it is neither assigned to nor moved from.
bool is_reserved_by_load(const void* address) noexcept;

/// What the end of a handle does to its target, unless there is an overload for that type.
template <class T>
void drop_handle(T& target) noexcept {
    drop(target);
}

/// A move-only pointer to a block in an arena that ends in `drop_handle(T&)`, and is counted as
/// above.
template <class T, ValueKind Kind>
class Handle {
public:
    Handle() noexcept = default;
    explicit Handle(T* target) noexcept { take(target); }
    Handle(Handle&& other) noexcept { take(other.release()); }

    Handle& operator=(Handle&& other) noexcept {
        T* target = other.release();
        const Handle old{release()};
        take(target);
        return *this;
    }

    ~Handle() {
        if (T* target = release())
            drop_handle(*target);
    }

    [[nodiscard]] T* get() const noexcept { return target_; }

private:
    void take(T* target) noexcept {
        target_ = target;
        in_arena_ = target && count_handle(target, Kind, this);
    }

    T* release() noexcept {
        if (target_)
            uncount_handle(target_, Kind, this, in_arena_);
        return std::exchange(target_, nullptr);
    }

    T* target_ = nullptr;
    bool in_arena_ = false;
};

/// All that a scheduler changes.
struct SchedulerData;

/// A machine, shared by all that refer to it.
struct MachineData;
MachineData* share(MachineData* machine) noexcept;
void drop(MachineData& machine) noexcept;

} // namespace costate::detail
