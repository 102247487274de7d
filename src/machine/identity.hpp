#pragma once

#include <costate/detail/link.hpp>
#include <costate/detail/value_type.hpp>

#include <cstdint>

namespace costate::detail {

/// How a history refers to a channel, a time group or a resumable, which may end before it does.
struct Identity {
    Identity() noexcept = default;
    Identity(const Identity&) = delete;
    Identity& operator=(const Identity&) = delete;
    ~Identity() { leave_any_list(*this); }

    /// Zero until a history first refers to it.
    std::uint64_t serial = 0;
    /// These are set if a recorded frame made it, and put it in its scheduler's list of those.
    void* object = nullptr;
    ValueKind kind{};
    Links<Identity> links;
};

} // namespace costate::detail
