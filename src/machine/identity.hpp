#pragma once

#include <costate/detail/link.hpp>
#include <costate/detail/value_type.hpp>

#include <cstdint>

namespace costate::detail {

/// How a history refers to a channel, a time group or a resumable, which may end before it does.
/// A save also finds by it the objects that it lacks.
struct Identity {
    Identity() noexcept = default;
    Identity(const Identity&) = delete;
    Identity& operator=(const Identity&) = delete;
    ~Identity() { leave_any_list(*this); }

    /// Zero until a history first refers to it.
    std::uint64_t serial = 0;
    /// These are set if it is in its scheduler's list of objects. A resumable is only if it is a
    /// local.
    void* object = nullptr;
    ValueKind kind{};
    /// A recorded frame made it.
    bool is_local = false;
    /// Saves leave it out on purpose.
    bool is_ignored = false;
    Links<Identity> links;
};

/// What a `Saves` has noted of the game or of a roster's member. It is in the arena.
class Noted {
public:
    /// The object has been destroyed, or its `Saves` has. This drops the object's share.
    virtual void forget_object() noexcept = 0;
    /// Drops any other share.
    virtual void release() noexcept = 0;

protected:
    ~Noted() = default;
};

} // namespace costate::detail
