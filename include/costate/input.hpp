#pragma once

#include <costate/detail/input_channel.hpp>
#include <costate/scheduler.hpp>

#include <concepts>
#include <type_traits>

namespace costate {
namespace detail {

/// The actions of a chord or sequence: `{a, b, c}`, or a range of them. At most 16.
template <class Action>
    requires std::is_enum_v<Action>
class Combo {
public:
    // Not an initializer_list, which g++ 12 cannot compile inside co_await.
    template <std::same_as<Action>... Actions>
    Combo(Action first, Actions... rest) {
        static_assert(sizeof...(rest) < longest_combo,
                      "costate: a chord or sequence has at most 16 actions. Split it in two");
        add(first);
        (add(rest), ...);
    }

    template <class Range>
        requires std::same_as<std::remove_cvref_t<decltype(*std::declval<const Range&>().begin())>,
                              Action>
    Combo(const Range& actions) {
        for (const Action action : actions)
            add(action);
    }

private:
    friend Access;
    [[nodiscard]] const ActionList* target() const noexcept { return &list_; }
    void add(Action action) { list_.add(static_cast<ActionId>(action)); }

    ActionList list_;
};

} // namespace detail

/// A player's input, as the game's own enum. Presses and releases are events: they are queued when
/// fed and delivered in the tick, and all that reads the input sees only those delivered so far.
///
/// The live tree names the actions if there is a `std::string_view format_as(Action)` beside the
/// enum.
template <class Action>
    requires std::is_enum_v<Action>
class Input {
    using Plain = detail::InputWait<detail::InputListener>;
    using Press = detail::PressWait<detail::InputListener>;
    using Presses = detail::PressWait<detail::ComboListener>;
    using Kind = detail::WaitKind;

public:
    explicit Input(Scheduler& scheduler)
        : channel_(detail::make_input(*detail::Access::target(scheduler))) {}

    /// A press of what is already down, such as a key repeat, is ignored.
    void press(Action action) { set(action, 1); }
    void release(Action action) { set(action, 0); }
    void release_all() { detail::release_actions(channel()); }

    /// Feeds an analog amount, clamped to 0 to 1. It is down from 0.5, and up again below 0.3.
    void set(Action action, float amount) { detail::set_action(channel(), id(action), amount); }

    /// Forgets queued events, buffered presses and what is down.
    void clear() { detail::clear_input(channel()); }

    /// For a menu. While suspended it delivers and buffers nothing, no wait on it ends, and its
    /// windows stand still. Go on feeding it, though `down` and `value` read as up.
    void suspend() { detail::suspend_input(channel()); }

    /// Events fed before `suspend` are delivered. Then an action that was let go meanwhile gets its
    /// release, and one that is held is down, with no press.
    void resume() { detail::resume_input(channel()); }

    [[nodiscard]] bool suspended() const { return detail::is_input_suspended(channel()); }

    [[nodiscard]] bool down(Action action) const {
        return detail::action_down(channel(), id(action));
    }

    [[nodiscard]] float value(Action action) const {
        return detail::action_value(channel(), id(action));
    }

    [[nodiscard]] float axis(Action minus, Action plus) const { return value(plus) - value(minus); }

    /// True, once, if the latest press of `action` was taken by no wait, and was delivered in the
    /// latest tick or at most `window` ago. All machines share this buffer.
    template <ChronoDuration D = Duration>
    bool take(Action action, D window = D::zero()) {
        return detail::take_press(channel(), id(action), window);
    }

    /// Waits for the next press. `.when(predicate)` declines some.
    Press pressed(Action action) const { return {Kind::pressed, channel(), namer(), id(action)}; }

    /// The same, but first tries `take(action, window)` as it begins or thaws.
    template <ChronoDuration D>
    Press pressed(Action action, D window) const {
        Press wait = pressed(action);
        wait.look_back(window);
        return wait;
    }

    /// Waits for the next release. For a held key prefer `until_up`, which a pause cannot miss.
    Plain released(Action action) const { return {Kind::released, channel(), namer(), id(action)}; }

    /// Conditions that end at once if already so, else at that event or the next check.
    /// They leave the event to other branches.
    Plain until_down(Action action) const {
        return {Kind::until_down, channel(), namer(), id(action)};
    }
    Plain until_up(Action action) const { return {Kind::until_up, channel(), namer(), id(action)}; }

    /// Waits for the press that has all of `actions` down, the first at most `window` before. If
    /// they are all fed before one tick, it keeps each of them from the later branches.
    template <ChronoDuration D>
    Presses chord(const detail::Combo<Action>& actions, D window) const {
        return {Kind::chord, channel(), namer(), *detail::Access::target(actions),
                detail::RawDuration{window}};
    }

    /// The same, but ends at once if the chord was completed at most `buffer` ago, and no wait took
    /// its last press.
    template <ChronoDuration D, ChronoDuration B>
    Presses chord(const detail::Combo<Action>& actions, D window, B buffer) const {
        Presses wait = chord(actions, window);
        wait.look_back(buffer);
        return wait;
    }

    /// Waits for the press that completes `actions`, with no other press between, within `window`.
    /// Presses that have completed this sequence once do not count towards it again.
    template <ChronoDuration D>
    Presses sequence(const detail::Combo<Action>& actions, D window) const {
        return {Kind::sequence, channel(), namer(), *detail::Access::target(actions),
                detail::RawDuration{window}};
    }

    /// The same, with a `buffer` as for `chord`.
    template <ChronoDuration D, ChronoDuration B>
    Presses sequence(const detail::Combo<Action>& actions, D window, B buffer) const {
        Presses wait = sequence(actions, window);
        wait.look_back(buffer);
        return wait;
    }

    /// Never ends. Keeps presses from the later branches of its races, and leaves them buffered.
    Plain mute() const { return {Kind::mute, channel(), namer(), detail::ActionId{}}; }

private:
    static detail::ActionId id(Action action) noexcept {
        return static_cast<detail::ActionId>(action);
    }

    static constexpr detail::ActionNamer namer() noexcept { return detail::namer_of<Action>(); }
    [[nodiscard]] detail::Channel* channel() const noexcept { return channel_.get(); }

    detail::Handle<detail::Channel, detail::HandleKind::input> channel_;
};

} // namespace costate
