#pragma once

#include "schedule/events.hpp"

#include <costate/detail/property_wait.hpp>

namespace costate::detail {

struct PropertyData final : ChannelData {
    [[nodiscard]] std::uint64_t& version() const noexcept {
        return static_cast<PropertyChange&>(*present).version;
    }

    Owned<Event> present;
};

} // namespace costate::detail
