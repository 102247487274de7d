#pragma once

// `Input` with its actions as plain numbers.

#include <costate/detail/channel.hpp>
#include <costate/duration.hpp>

#include <atomic>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace costate::detail {

/// The amounts at which an action goes down, and up again.
inline constexpr float down_from = 0.5F;
inline constexpr float up_below = 0.3F;

using ActionId = std::int64_t;

/// The most actions in a chord or sequence.
inline constexpr std::size_t longest_combo = 16;

/// Gives an action's name for the live tree.
using ActionNamer = std::string_view (*)(ActionId id);

/// What `Input::value` gives for the actions with the lowest numbers. Games ask in every tick.
struct Amounts {
    static constexpr std::size_t count = 16;
    static constexpr bool has(ActionId id) noexcept {
        return static_cast<std::uint64_t>(id) < count;
    }

    /// Those of the channel, if a query may simply read them. One from a state's own code may have
    /// to be recorded.
    static const float* for_query(const Channel* channel, ActionId id) noexcept {
        if (!has(id) || !channel)
            return nullptr;
        const Amounts& amounts = *channel->amounts;
        return amounts.recorded_bodies->load(std::memory_order_relaxed) == 0 ? amounts.of : nullptr;
    }

    const std::atomic<std::size_t>* recorded_bodies;
    float of[count] = {};
};

Channel* make_input(SchedulerData& scheduler);
void set_action(Channel* channel, ActionId id, float amount);
void release_actions(Channel* channel);
void clear_input(Channel* channel);
void suspend_input(Channel* channel);
void resume_input(Channel* channel);
[[nodiscard]] bool is_input_suspended(Channel* channel);
[[nodiscard]] float action_value(Channel* channel, ActionId id);
[[nodiscard]] float action_axis(Channel* channel, ActionId minus, ActionId plus);
[[nodiscard]] bool action_down(Channel* channel, ActionId id);
bool take_press(Channel* channel, ActionId id, RawDuration window);

template <class T>
concept StaticText = std::same_as<T, std::string_view> || std::same_as<T, const char*>;

template <class Action>
constexpr ActionNamer namer_of() noexcept {
    if constexpr (requires(Action action) {
                      { format_as(action) } -> StaticText;
                  })
        return [](ActionId id) -> std::string_view { return format_as(static_cast<Action>(id)); };
    else
        return nullptr;
}

/// Refuses a window that is not a number.
Duration checked_window(RawDuration window);
[[noreturn]] void refuse_combo(std::size_t size);

/// A wait on an input.
struct InputListener : Listener {
    InputListener(WaitKind which, Channel* input, ActionId awaited) noexcept
        : Listener(which, input), action(awaited) {}

    ActionId action;
    /// May be null. It is not kept in the input, which may outlive the code that made it.
    ActionNamer namer = nullptr;
    /// As it begins or thaws, it also looks this far back in the buffer. Negative if it does not.
    Duration buffer{-1};
    /// For `released`: that release came while its machine was held.
    bool was_released = false;
    /// Asks the predicate of `when`. It is last so that there is no padding at the end, where g++
    /// 12 would put a derived wait's share. A `Saves` clears all of this struct once the wait has
    /// ended.
    bool (*wanted)(InputListener&) = nullptr;
};

template <class Action>
struct ActionList {
    void add(Action action) {
        if (size == longest_combo)
            refuse_combo(longest_combo + 1);
        actions[size++] = action;
    }

    Action actions[longest_combo] = {};
    std::uint8_t size = 0;
};

/// What a `ComboListener` waits for.
template <class Action>
struct TimedCombo {
    TimedCombo(const ActionList<Action>& actions, RawDuration span)
        : list(actions), window(checked_window(span)) {
        if (list.size == 0)
            refuse_combo(0);
    }

    ActionList<Action> list;
    Duration window;
};

struct ComboListener : InputListener {
    template <class Action>
    ComboListener(WaitKind which, Channel* input, const TimedCombo<Action>& awaited) noexcept
        : InputListener(which, input, {}), window(awaited.window) {
        for (; combo.size < awaited.list.size; ++combo.size)
            combo.actions[combo.size] = static_cast<ActionId>(awaited.list.actions[combo.size]);
    }

    ActionList<ActionId> combo;
    /// The longest time from its first press to its last.
    Duration window;
};

} // namespace costate::detail
