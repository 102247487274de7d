#pragma once

// What an `Input` knows: what is down, the buffer, and the latest presses.

#include "memory/array.hpp"
#include "schedule/events.hpp"

#include <costate/detail/input_channel.hpp>

#include <algorithm>
#include <array>
#include <cstdint>

namespace costate::detail {

enum class Edge : std::uint8_t { none, press, release };

struct Change {
    /// Of the action, in `InputChannel::actions`.
    std::size_t index;
    float amount;
    Edge edge;
    /// How often the input had been cleared when this was fed.
    std::uint64_t clears;
};

struct InputEvent final : Event {
    explicit InputEvent(const Change& fed) noexcept : Event(sizeof(InputEvent)), change(fed) {}

    Change change;
};

/// An action as of the events delivered so far.
struct Seen {
    float amount = 0;
    bool down = false;
    /// Its latest press has not been taken.
    bool buffered = false;
    Duration pressed_at{};
    std::uint64_t pressed_in_tick = 0;
};

struct ActionState {
    ActionId id;
    std::uint32_t earlier_in_bucket = 0;
    /// As of the events fed so far.
    float fed_amount = 0;
    bool fed_down = false;
    Seen seen;
};

struct Press {
    ActionId action;
    Duration at;
};

struct InputChannel final : ChannelData {
    ~InputChannel() override { actions.reset(); }

    bool arrive(const Event& event) noexcept override;
    void toggle_arrival() noexcept override { std::swap(actions[arrived].seen, before_arrival); }

    [[nodiscard]] ActionState* find(ActionId id) const noexcept {
        for (std::size_t next = latest_in_bucket[bucket_of(id)]; next != 0;) {
            ActionState& action = actions[next - 1];
            if (action.id == id)
                return &action;
            next = action.earlier_in_bucket;
        }
        return nullptr;
    }

    [[nodiscard]] const Seen& seen(ActionId id) const noexcept {
        static constexpr Seen never_fed;
        const ActionState* action = find(id);
        return action ? action->seen : never_fed;
    }

    /// Finds the action, or adds it.
    ActionState& need(ActionId id);

    /// Whether `time` is at most `window` ago.
    [[nodiscard]] bool is_recent(Duration time, Duration window) const noexcept;
    [[nodiscard]] bool is_buffered(ActionId id, Duration window) const noexcept;
    /// Takes the action's latest press out of the buffer.
    void take(ActionId id) noexcept;

    /// In the order in which they were first fed.
    Array<ActionState> actions;
    /// A hash table of those, by their indices plus one.
    std::array<std::uint32_t, 16> latest_in_bucket{};
    static std::size_t bucket_of(ActionId id) noexcept { return static_cast<std::size_t>(id) % 16; }
    /// The latest presses, oldest first; the last `presses` of them are real.
    std::array<Press, longest_combo> history{};
    std::size_t presses = 0;
    std::uint64_t clears = 0;
    /// The action of the latest event to arrive, and what that event replaced.
    std::size_t arrived = 0;
    Seen before_arrival;
};

inline InputChannel& input_of(const Listener& listener) noexcept {
    return static_cast<InputChannel&>(*listener.channel);
}

} // namespace costate::detail
