#pragma once

#include "objects/input/input_channel.hpp"
#include "waits/wait_type.hpp"

#include <fmt/format.h>

#include <span>

namespace costate::detail {

/// As in "down, right, attack". Nothing for a wait that has been moved from.
inline WaitDescription describe_actions(const InputListener& listener,
                                        std::span<const ActionId> actions) {
    WaitDescription description;
    if (listener.progress == Progress::spent)
        return description;
    const ActionNamer namer = listener.namer;
    for (const ActionId action : actions) {
        const std::string_view name = namer ? namer(action) : "";
        description.detail += description.detail.empty() ? "" : ", ";
        description.detail += name.empty() ? fmt::format("action {}", action) : std::string{name};
    }
    return description;
}

inline WaitDescription describe_action(const MachineData&, const Wait& wait) {
    const auto& listener = static_cast<const InputListener&>(wait);
    return describe_actions(listener, {&listener.action, 1});
}

} // namespace costate::detail
