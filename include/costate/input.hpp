#pragma once

#include <costate/detail/input_plans.hpp>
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
        list_.add(first);
        (list_.add(rest), ...);
    }

    template <class Range>
        requires std::same_as<std::remove_cvref_t<decltype(*std::declval<const Range&>().begin())>,
                              Action>
    Combo(const Range& actions) {
        for (const Action action : actions)
            list_.add(action);
    }

private:
    friend Access;
    [[nodiscard]] const ActionList<Action>* target() const noexcept { return &list_; }

    ActionList<Action> list_;
};

} // namespace detail

/// A player's input, as the game's own enum. Presses and releases are events: they are queued when
/// you feed them, and delivered in the tick. Waits and queries see only the events delivered so
/// far.
///
/// The live tree names the actions if there is a `std::string_view format_as(Action)` beside the
/// enum.
template <class Action>
    requires std::is_enum_v<Action>
class Input {
    using Plain = detail::InputPlan<Action>;
    using Press = detail::PressPlan<Action>;
    using Presses = detail::PressPlan<Action, detail::TimedCombo<Action>>;
    using Kind = detail::WaitKind;

public:
    explicit Input(Scheduler& scheduler)
        : channel_(detail::make_input(*detail::Access::target(scheduler))) {
        static constexpr detail::ChannelType type{detail::ValueKind::input};
        detail::note_channel(*channel(), type, this);
    }

    /// Pressing an action that is already down, as a key repeat does, has no effect.
    void press(Action action) { set(action, 1); }
    void release(Action action) { set(action, 0); }
    void release_all() { detail::release_actions(channel()); }

    /// Feeds an analog amount, clamped to the range 0 to 1. The action goes down when the amount
    /// reaches 0.5, and up again when it falls below 0.3.
    void set(Action action, float amount) { detail::set_action(channel(), id(action), amount); }

    /// Drops the queued events and the buffered presses, and marks every action as up.
    void clear() { detail::clear_input(channel()); }

    /// Call this when a menu opens, and keep feeding the input. While suspended it delivers and
    /// buffers nothing, and no wait on it ends. Time does not count against its buffer and combo
    /// windows, and `down` and `value` read as up.
    void suspend() { detail::suspend_input(channel()); }

    /// Ends the suspension. Events that were queued before `suspend` are delivered. Then an action
    /// that was released meanwhile sends its release. One that is being held reads as down, but
    /// sends no press.
    void resume() { detail::resume_input(channel()); }

    [[nodiscard]] bool suspended() const { return detail::is_input_suspended(channel()); }

    [[nodiscard]] bool down(Action action) const {
        return detail::action_down(channel(), id(action));
    }

    [[nodiscard]] float value(Action action) const {
        if (const float* amounts = detail::Amounts::for_query(channel(), id(action))) [[likely]]
            return amounts[id(action)];
        return detail::action_value(channel(), id(action));
    }

    [[nodiscard]] float axis(Action minus, Action plus) const {
        if (const float* amounts = detail::Amounts::for_query(channel(), id(minus) | id(plus)))
            [[likely]]
            return amounts[id(plus)] - amounts[id(minus)];
        return detail::action_axis(channel(), id(minus), id(plus));
    }

    /// Consumes the latest press of `action` and returns true, if nothing has consumed it yet and
    /// it was delivered in the latest tick or at most `window` ago. All machines share this buffer.
    template <ChronoDuration D = Duration>
    bool take(Action action, D window = D::zero()) {
        return detail::take_press(channel(), id(action), window);
    }

    /// Waits for the next press. Add `.when(predicate)` to accept a press only while the predicate
    /// is true.
    Press pressed(Action action) const { return {Kind::pressed, channel(), action}; }

    /// The same, but accepts a buffered press: it tries `take(action, window)` whenever it begins
    /// or thaws.
    template <ChronoDuration D>
    Press pressed(Action action, D window) const {
        return {Kind::pressed, channel(), action, detail::checked_window(window)};
    }

    /// Waits for the next release. A hold delays that, but a pause or a freeze misses it, which
    /// `until_up` does not.
    Plain released(Action action) const { return {Kind::released, channel(), action}; }

    /// These end at once if the action is already down, or up. Otherwise they end at the press or
    /// release, or at the next check. They do not take the event from other branches.
    Plain until_down(Action action) const { return {Kind::until_down, channel(), action}; }
    Plain until_up(Action action) const { return {Kind::until_up, channel(), action}; }

    /// Waits until all of `actions` are held down together, with the first pressed at most `window`
    /// before the last. If they are all pressed between the same two ticks, later branches get none
    /// of those presses.
    template <ChronoDuration D>
    Presses chord(const detail::Combo<Action>& actions, D window) const {
        return {Kind::chord, channel(), timed(actions, window)};
    }

    /// The same, but ends at once if the chord was completed at most `buffer` ago, and no wait took
    /// its last press.
    template <ChronoDuration D, ChronoDuration B>
    Presses chord(const detail::Combo<Action>& actions, D window, B buffer) const {
        return {Kind::chord, channel(), timed(actions, window), detail::checked_window(buffer)};
    }

    /// Waits until `actions` have been pressed in order, with no other press between them, and with
    /// at most `window` from the first to the last. Presses that have completed this sequence once
    /// do not count towards it again.
    template <ChronoDuration D>
    Presses sequence(const detail::Combo<Action>& actions, D window) const {
        return {Kind::sequence, channel(), timed(actions, window)};
    }

    /// The same, with a `buffer` as for `chord`.
    template <ChronoDuration D, ChronoDuration B>
    Presses sequence(const detail::Combo<Action>& actions, D window, B buffer) const {
        return {Kind::sequence, channel(), timed(actions, window), detail::checked_window(buffer)};
    }

    /// Never ends. It blocks presses from reaching the later branches of any race that it is
    /// inside, and leaves them in the buffer.
    Plain mute() const { return {Kind::mute, channel(), Action{}}; }

private:
    static detail::ActionId id(Action action) noexcept {
        return static_cast<detail::ActionId>(action);
    }

    static detail::TimedCombo<Action> timed(const detail::Combo<Action>& actions,
                                            detail::RawDuration window) {
        return {*detail::Access::target(actions), window};
    }

    [[nodiscard]] detail::Channel* channel() const noexcept { return channel_.get(); }

    detail::Handle<detail::Channel, detail::ValueKind::input> channel_;
};

template <class Action>
struct detail::ValueTraits<Input<Action>> : TraitsOf<ValueKind::input> {};

} // namespace costate
