#pragma once

#include <costate/detail/channel.hpp>
#include <costate/detail/gcc12.hpp>
#include <costate/detail/mistakes.hpp>
#include <costate/detail/wait_for.hpp>
#include <costate/scheduler.hpp>

#include <concepts>
#include <optional>
#include <string_view>
#include <type_traits>
#include <utility>

namespace costate {
namespace detail {

struct Nothing {};

template <class T>
using Payload = std::conditional_t<std::is_void_v<T>, Nothing, T>;

template <class T>
struct SignalEvent final : Event {
    explicit SignalEvent(Payload<T>&& sent) : Event(sizeof(SignalEvent)), value(std::move(sent)) {
        note_value(*this, value);
    }

    /// Moves from the `Payload<T>` at `sent`.
    static Event* make(void* sent) {
        return new SignalEvent{std::move(*static_cast<Payload<T>*>(sent))};
    }

    Payload<T> value;
};

/// Of a signal or a mailbox.
template <ValueKind Kind, class T>
inline constexpr ChannelType channel_type{Kind, &value_type<T>,
                                          [](const Event& event) noexcept -> const void* {
                                              return static_cast<const void*>(detail::address_of(
                                                  static_cast<const SignalEvent<T>&>(event).value));
                                          },
                                          &SignalEvent<T>::make};

template <>
inline constexpr ChannelType channel_type<ValueKind::signal, void>{
    .kind = ValueKind::signal,
    .make_event = [](void*) -> Event* { return new SignalEvent<void>{{}}; }};

template <class T, class Filter>
struct [[nodiscard]] SignalWait : Listener {
    using Result = T;
    using Stored = T;

    template <class F>
    SignalWait(Channel* source, F&& wanted)
        : Listener(WaitKind::signal, source, &offer), reference(share(source)),
          filter(std::forward<F>(wanted)) {}

    static Verdict offer(Listener& listener, const Event& event) {
        const Payload<T>& sent = static_cast<const SignalEvent<T>&>(event).value;
        return static_cast<SignalWait&>(listener).take(sent) ? Verdict::take : Verdict::decline;
    }

    bool take([[maybe_unused]] const Payload<T>& sent) {
        if constexpr (std::is_void_v<T>) {
            return static_cast<bool>(filter());
        } else {
            if (filter(sent))
                value.emplace(sent);
            return value.has_value();
        }
    }

    T result() {
        if constexpr (!std::is_void_v<T>)
            return std::move(*value);
    }

    [[nodiscard]] const Payload<T>* stored() const noexcept { return detail::address_of(*value); }
    void store(Payload<T>&& given) { value.emplace(std::move(given)); }

    WaitShare<Channel> reference;
    Filter filter;
    std::optional<Payload<T>> value;
};

} // namespace detail

/// A source of events that states can await. Every machine that is waiting when an event is
/// delivered gets a copy, and the event is not kept for later. Queued events are still delivered if
/// the signal is destroyed.
template <class T = void>
    requires std::is_void_v<T> || (std::is_object_v<T> && std::is_copy_constructible_v<T>)
class Signal {
public:
    explicit Signal(Scheduler& scheduler)
        : channel_(detail::make_channel(*detail::Access::target(scheduler))) {
        detail::note_channel(*channel_.get(), detail::channel_type<detail::ValueKind::signal, T>,
                             this);
    }

    /// The live tree, traces and diagrams show `name`, which is copied.
    Signal(Scheduler& scheduler, std::string_view name) : Signal(scheduler) {
        detail::name_channel(*channel_.get(), name);
    }

    /// Queues an event for the current or the next tick.
    void send()
        requires std::is_void_v<T>
    {
        post({});
    }

    void send(detail::Payload<T> value)
        requires(!std::is_void_v<T>)
    {
        post(std::move(value));
    }

    /// Waits for the next event that `wanted(value)` accepts, or `wanted()` if there is no value.
    template <class F>
        requires(std::is_void_v<T> ? std::predicate<F&>
                                   : std::predicate<F&, const detail::Payload<T>&>)
    detail::SignalWait<T, std::decay_t<F>> when(F&& wanted) const {
        detail::gcc12::check_callable<F>();
        return {channel_.get(), std::forward<F>(wanted)};
    }

    COSTATE_DETAIL_REFUSE(
        detail::Wait, when(...) const,
        "when takes a plain function, not a coroutine, that is given the value of the signal, if "
        "any, and returns bool, as in when([](int damage) { return damage > 5; })");

private:
    void post(detail::Payload<T>&& value) {
        detail::post(channel_.get(), &detail::SignalEvent<T>::make,
                     static_cast<void*>(detail::address_of(value)));
    }

    detail::Handle<detail::Channel, detail::ValueKind::signal> channel_;
};

template <class T>
struct detail::ValueTraits<Signal<T>> : TraitsOf<ValueKind::signal, T> {};

template <class T>
struct detail::WaitFor<const Signal<T>&> {
    static SignalWait<T, Anything> make(const Signal<T>& signal) { return signal.when(Anything{}); }
};

template <class T>
struct detail::WaitFor<Signal<T>&> : WaitFor<const Signal<T>&> {};

} // namespace costate
