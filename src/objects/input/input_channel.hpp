#pragma once

// What an `Input` knows: what is down, the buffer, and the latest presses.

#include "memory/array.hpp"
#include "schedule/events.hpp"
#include "schedule/recorder.hpp"

#include <costate/detail/input_channel.hpp>

#include <array>
#include <cstdint>
#include <optional>
#include <span>

namespace costate::detail {

/// What a change does to an action. `hold` puts it down with no press.
enum class Edge : std::uint8_t { none, press, release, hold };

struct LevelChange {
    /// The action's index in `InputChannel::actions`.
    std::size_t index = 0;
    float amount = 0;
    Edge edge = Edge::none;
};

/// Has the input deliver its oldest change. The input keeps those, so that it can look ahead in
/// them and hold them back.
struct InputEvent final : Event {
    explicit InputEvent(std::uint64_t clears_so_far) noexcept
        : Event(sizeof(InputEvent)), clears(clears_so_far) {}

    /// How often the input had been cleared when this was queued.
    std::uint64_t clears;
};

/// A time and a tick on the input's own clock, which stands still while it is suspended.
struct Moment {
    /// By default, long ago.
    Duration time = Duration::min();
    std::uint64_t tick = ~std::uint64_t{0};
};

/// An action as of the events delivered so far.
struct Seen {
    float amount = 0;
    bool down = false;
    /// Its latest press has not been taken.
    bool buffered = false;
    /// The release of that press has not been delivered. A resume changes `down`, but not this.
    bool press_held = false;
    Moment pressed;
};

struct Level {
    float amount = 0;
    bool down = false;
};

struct ActionState {
    ActionId id;
    std::uint32_t earlier_in_bucket = 0;
    /// Its level after all that the game has fed, and after all that has been queued. They differ
    /// only while the input is suspended.
    Level fed{};
    Level queued{};
    Seen seen{};
};

struct Press {
    static constexpr std::uint8_t still_down = 0xff;

    Moment at;
    /// The action's index in `InputChannel::actions`.
    std::uint32_t index = 0;
    /// Bit n is set if a wait for a sequence of n + 1 actions has ended with it.
    std::uint16_t ended_sequences = 0;
    /// How many later presses came before its release.
    std::uint8_t held_through = still_down;
    bool taken = false;
};

struct InputChannel final : ChannelData {
    InputChannel() noexcept { amounts = &table; }
    ~InputChannel() override {
        actions.reset();
        changes.reset();
    }

    bool arrive(const Event& event) noexcept override;
    void toggle_arrival() noexcept override;
    void sift(Listener*& offers) noexcept override;
    /// As `Input::clear`.
    void forget_events() noexcept override;
    [[nodiscard]] bool is_stale(const Event& event) const noexcept override {
        return static_cast<const InputEvent&>(event).clears != clears;
    }

    void fields(Fields& fields) override;
    Event* event_fields(Fields& fields, Event* queued) override;
    std::string find_mismatch(Fields&) override {
        return suspended_at || held_back == 0 ? "" : "an Input has a change with no event";
    }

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

    /// One of these must follow each change to an action's `seen.amount`, or to `suspended_at`.
    void note_amount(const ActionState& action) noexcept {
        if (Amounts::has(action.id))
            table.of[action.id] = suspended_at ? 0 : action.seen.amount;
    }
    void note_amounts() noexcept;

    /// Has every `until_down` and `until_up` polled from now on, as actions change with no event.
    void rouse_level_waits() noexcept;

    /// Finds the action, or adds it.
    ActionState& need(ActionId id) {
        ActionState* action = find(id);
        return action ? *action : add(id);
    }
    ActionState& add(ActionId id);

    [[nodiscard]] Moment now() const noexcept;
    /// Whether `moment` was in the latest tick or a flush since, or at most `window` ago. It is
    /// always false while the input is suspended.
    [[nodiscard]] bool is_recent(Moment moment, Duration window) const noexcept;
    [[nodiscard]] bool is_buffered(ActionId id, Duration window) const noexcept {
        return seen(id).buffered && is_recent(seen(id).pressed, window);
    }

    [[nodiscard]] ActionId action_of(const Press& press) const noexcept {
        return actions[press.index].id;
    }

    /// The latest presses, oldest first.
    [[nodiscard]] std::span<Press> history() noexcept;
    void add_press(const Press& press) noexcept;
    /// Takes the action's latest press, or one of the history, out of the buffer.
    void take(ActionId id) noexcept;
    void take(Press& press) noexcept;

    /// The changes that are yet to be delivered, oldest first.
    [[nodiscard]] std::span<LevelChange> queued() const noexcept {
        return {changes.begin() + delivered, changes.end()};
    }

    Amounts table{&recorded_bodies()};
    /// Every action that has been fed, in the order of the first time.
    Array<ActionState> actions;
    /// A hash table of `actions`. Each entry is an index plus one, or zero for none.
    std::array<std::uint32_t, 16> latest_in_bucket{};
    static std::size_t bucket_of(ActionId id) noexcept { return static_cast<std::size_t>(id) % 16; }

    Array<LevelChange> changes;
    /// How many of `changes` have been delivered.
    std::size_t delivered = 0;
    /// How many changes had their events come while the input was suspended, and so need new
    /// events.
    std::size_t held_back = 0;
    std::uint64_t clears = 0;

    /// When it was suspended, if it is; and for how long it was before.
    std::optional<Moment> suspended_at;
    /// A machine's code suspended it, so a load can count on that code to resume it.
    bool is_suspended_by_machine = false;
    Moment suspended_for{Duration::zero(), 0};

    /// The latest change to be delivered, and what that replaced.
    LevelChange arrived;
    Seen before_arrival;
    bool is_before_arrival = false;

    /// The latest presses, in the last `press_count` elements. There is room for two of the longest
    /// sequences, to see whether the presses of one ended an earlier one.
    std::array<Press, 2 * longest_combo> presses{};
    std::size_t press_count = 0;
};

/// What the game has fed to an input.
struct HeldKey {
    ActionId action;
    Level level;
};

/// Has a loaded input go on with these keys, as after a suspension. It stays suspended only if a
/// machine had suspended it.
void hold_only(InputChannel& input, std::span<const HeldKey> keys);

inline bool is_within(Moment first, Moment last, Duration window) noexcept {
    return first.time != Duration::min() && last.time - first.time <= later(window, slack);
}

/// Whether it is an `until_down` or an `until_up`.
inline bool is_level_wait(const Listener& listener) noexcept {
    return listener.wait_kind == WaitKind::until_down || listener.wait_kind == WaitKind::until_up;
}

inline InputChannel& input_of(const Listener& listener) noexcept {
    return static_cast<InputChannel&>(*listener.channel);
}

} // namespace costate::detail
