#pragma once

// The library's public objects, seen through a `ValueKind` and an address.

#include "objects/kinds.hpp"
#include "schedule/events.hpp"

#include <costate/detail/value_type.hpp>

#include <cstring>

namespace costate::detail {

/// Whether a game that names such an object has the library save it.
inline bool is_library_object(ValueKind kind) noexcept {
    return kind >= ValueKind::stopwatch && kind != ValueKind::roster;
}

/// Whether others refer to it by its number in a save.
inline bool has_identity(ValueKind kind) noexcept {
    return kind >= ValueKind::resumable;
}

inline bool is_channel(ValueKind kind) noexcept {
    return kind >= ValueKind::signal;
}

/// The data of the `Machine` or later kind at `handle`, whose first member points to it. For a
/// channel that is a `Channel`.
inline void* target_at(const volatile void* handle) noexcept {
    void* target = nullptr;
    std::memcpy(static_cast<void*>(&target), const_cast<const void*>(handle), sizeof target);
    return target;
}

inline ChannelData& channel_at(void* object) noexcept {
    return data_of(static_cast<Channel*>(object));
}

/// Lists the fields of a time group or a channel.
inline void object_fields(ValueKind kind, void* object, Fields& fields) {
    if (kind == ValueKind::time_group)
        time_group_fields(*static_cast<TimeGroupData*>(object), fields);
    else
        channel_at(object).fields(fields);
}

/// The kind must have one.
inline Identity& identity_of(ValueKind kind, void* object) noexcept {
    if (kind == ValueKind::resumable)
        return static_cast<ResumableChild*>(object)->identity;
    if (kind == ValueKind::time_group)
        return static_cast<TimeGroupData*>(object)->identity;
    return channel_at(object).identity;
}

inline std::uint64_t serial_of(SchedulerData& scheduler, Identity& identity) noexcept {
    if (identity.serial == 0)
        identity.serial = ++scheduler.last_serial;
    return identity.serial;
}

} // namespace costate::detail
