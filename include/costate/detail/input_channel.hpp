#pragma once

// `Input` with its actions as plain numbers.

#include <costate/detail/channel.hpp>
#include <costate/detail/gcc12.hpp>
#include <costate/detail/mistakes.hpp>
#include <costate/duration.hpp>

#include <atomic>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>
#include <utility>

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

    /// Those of the channel, if a query may simply read them. While there is a `Saves`, it may have
    /// to be recorded.
    static const float* for_query(const Channel* channel, ActionId id) noexcept {
        if (!has(id) || !channel)
            return nullptr;
        const Amounts& amounts = *channel->amounts;
        return amounts.saves->load(std::memory_order_relaxed) == 0 ? amounts.of : nullptr;
    }

    const std::atomic<std::size_t>* saves;
    float of[count] = {};
};

Channel* make_input(SchedulerData& scheduler);
void set_action(Channel* channel, ActionId id, float amount);
void release_actions(Channel* channel);
void clear_input(Channel* channel);
void suspend_input(Channel* channel);
void resume_input(Channel* channel);
[[nodiscard]] bool is_input_suspended(const Channel* channel);
[[nodiscard]] float action_value(const Channel* channel, ActionId id);
[[nodiscard]] float action_axis(const Channel* channel, ActionId minus, ActionId plus);
[[nodiscard]] bool action_down(const Channel* channel, ActionId id);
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

/// A wait on an input.
struct InputListener : Listener {
    InputListener(WaitKind which, Channel* input, ActionId awaited) noexcept
        : Listener(which, input), action(awaited) {}

    /// As it begins or thaws, it also looks in the buffer, this far back.
    void look_back(RawDuration span);

    ActionId action;
    /// May be null. It is not kept in the input, which may outlive the code that made it.
    ActionNamer namer = nullptr;
    /// Negative if it does not look back.
    Duration buffer{-1};
    /// For `released`: that release came while its machine was held.
    bool was_released = false;
    /// Asks the predicate of `when`. It is last so that there is no padding at the end, where g++
    /// 12 would put a derived wait's share. A `Saves` clears all of this struct once the wait has
    /// ended.
    bool (*wanted)(InputListener&) = nullptr;
};

struct ActionList {
    void add(ActionId action);

    ActionId actions[longest_combo] = {};
    std::size_t size = 0;
};

struct ComboListener : InputListener {
    ComboListener(WaitKind which, Channel* input, const ActionList& actions, RawDuration span);

    ActionList combo;
    /// The longest time from its first press to its last.
    Duration window;
};

/// `Base` with its share of the channel.
template <class Base>
struct [[nodiscard]] InputWait : Base {
    template <class... Args>
    InputWait(WaitKind which, Channel* input, ActionNamer action_namer, const Args&... args)
        : Base(which, input, args...), reference(share(input)) {
        this->namer = action_namer;
    }

    WaitShare<Channel> reference;
};

template <class Base, class F>
struct [[nodiscard]] FilteredWait : InputWait<Base> {
    template <class G>
    FilteredWait(InputWait<Base>&& wait, G&& predicate)
        : InputWait<Base>(std::move(wait)), filter(std::forward<G>(predicate)) {
        this->wanted = [](InputListener& self) {
            return static_cast<bool>(static_cast<FilteredWait&>(self).filter());
        };
    }

    F filter;
};

/// A wait that takes a press.
template <class Base>
struct [[nodiscard]] PressWait : InputWait<Base> {
    using InputWait<Base>::InputWait;

    /// Leaves a press that `wanted()` declines to later branches and to the buffer. A wait with a
    /// buffer takes it from there if `wanted()` turns true in time.
    template <std::predicate F>
    FilteredWait<Base, std::decay_t<F>> when(F&& predicate) && {
        gcc12::check_callable<F>();
        return {std::move(*this), std::forward<F>(predicate)};
    }

    COSTATE_DETAIL_REFUSE(Wait, when(...) &&,
                          "when takes a plain function, not a coroutine, that "
                          "returns bool, as in when([&] { return on_ground; })");
};

} // namespace costate::detail
