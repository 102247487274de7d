#pragma once

// Ways for machines to wait on each other. A waiter sleeps, and wakes at the point in the tick
// where a signal would be delivered. A waiter that is paused or frozen is skipped, but keeps its
// place in the line. Any other waiter is called awake.

#include <costate/detail/claim.hpp>
#include <costate/detail/gcc12.hpp>
#include <costate/detail/handle.hpp>
#include <costate/detail/mistakes.hpp>
#include <costate/detail/property_wait.hpp>
#include <costate/detail/wait_for.hpp>
#include <costate/scheduler.hpp>
#include <costate/signal.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <type_traits>
#include <utility>

namespace costate {

/// One of a `Semaphore`'s permits. It returns to the semaphore when this object is destroyed or
/// assigned to.
class [[nodiscard]] Permit {
public:
    /// Holds none.
    Permit() noexcept = default;

    /// Whether it holds one.
    explicit operator bool() const noexcept { return detail::ask_has_permit(source_.get()); }

private:
    friend detail::Access;
    explicit Permit(detail::PermitSource* source) noexcept : source_(source) {}
    [[nodiscard]] detail::PermitSource* target() const noexcept { return source_.get(); }

    detail::Handle<detail::PermitSource, detail::ValueKind::permit> source_;
};

namespace detail {

template <>
struct ValueTraits<Permit> : TraitsOf<ValueKind::permit> {};

template <>
inline constexpr ChannelType channel_type<ValueKind::mailbox, void>{ValueKind::mailbox};

/// Refuses the null channel of an object that has been moved from.
inline Channel& checked(Channel* channel, ValueKind kind) {
    if (!channel) [[unlikely]]
        refuse_moved(kind);
    return *channel;
}

template <class T>
struct [[nodiscard]] MailboxWait : ValueClaim {
    using Result = T;
    using Stored = T;
    using ValueClaim::ValueClaim;

    T result() {
        if constexpr (!std::is_void_v<T>)
            return std::move(static_cast<SignalEvent<T>&>(*value).value);
    }

    [[nodiscard]] const Payload<T>* stored() const noexcept {
        return detail::address_of(static_cast<const SignalEvent<T>&>(*value).value);
    }

    void store(Payload<T>&& given) {
        value.reset(SignalEvent<T>::make(detail::address_of(given)));
        value->channel = stock.get();
    }
};

struct [[nodiscard]] AcquireWait : PermitClaim {
    using Result = Permit;
    using PermitClaim::PermitClaim;

    Permit result() noexcept { return Access::make<Permit>(permit.release()); }
};

} // namespace detail

/// Keeps values until they are taken. `co_await mailbox` gives the oldest, and each value goes to
/// one waiter, the one that has waited longest.
template <class T = void>
    requires std::is_void_v<T> || (std::is_object_v<T> && std::is_move_constructible_v<T>)
class Mailbox {
public:
    explicit Mailbox(Scheduler& scheduler)
        : channel_(detail::make_mailbox(*detail::Access::target(scheduler))) {
        detail::note_channel(channel(), detail::channel_type<detail::ValueKind::mailbox, T>, this);
    }

    /// The live tree, traces and diagrams show `name`, which is copied.
    Mailbox(Scheduler& scheduler, std::string_view name) : Mailbox(scheduler) {
        detail::name_channel(channel(), name);
    }

    /// Adds a value. No waiter runs inside this call.
    void send()
        requires std::is_void_v<T>
    {
        detail::add_value(channel(), nullptr, nullptr);
    }

    void send(detail::Payload<T> value)
        requires(!std::is_void_v<T>)
    {
        detail::add_value(channel(), &detail::SignalEvent<T>::make, detail::address_of(value));
    }

    /// Takes the oldest value, if there are more values than awake waiters.
    [[nodiscard]] std::optional<detail::Payload<T>> try_take()
        requires(!std::is_void_v<T>)
    {
        detail::MailboxWait<T> wait{channel()};
        if (!detail::try_take(wait))
            return std::nullopt;
        return std::optional<T>{std::in_place, wait.result()};
    }

    /// The same, but returns only whether it took one.
    bool try_take()
        requires std::is_void_v<T>
    {
        detail::MailboxWait<T> wait{channel()};
        return detail::try_take(wait);
    }

    /// How many values it has, including those that waiters are about to get.
    [[nodiscard]] std::size_t size() const { return detail::ask_size(channel()); }

    /// Destroys all its values. Waiters go on waiting.
    void clear() { detail::clear_values(channel()); }

private:
    friend detail::Access;
    [[nodiscard]] detail::Channel* target() const noexcept { return channel_.get(); }
    [[nodiscard]] detail::Channel& channel() const {
        return detail::checked(channel_.get(), detail::ValueKind::mailbox);
    }

    detail::Handle<detail::Channel, detail::ValueKind::mailbox> channel_;
};

template <class T>
struct detail::ValueTraits<Mailbox<T>> : TraitsOf<ValueKind::mailbox, T> {};

template <class T>
struct detail::WaitFor<Mailbox<T>&> {
    static MailboxWait<T> make(Mailbox<T>& mailbox) {
        return MailboxWait<T>{checked(Access::target(mailbox), ValueKind::mailbox)};
    }
};

/// A fixed number of permits, which machines get in the order in which they asked.
class Semaphore {
public:
    /// `permits` is zero or more.
    template <std::integral Count>
    Semaphore(Scheduler& scheduler, Count permits)
        : channel_(detail::make_semaphore(*detail::Access::target(scheduler),
                                          static_cast<std::intmax_t>(permits))) {
        static constexpr detail::ChannelType type{detail::ValueKind::semaphore};
        detail::note_channel(channel(), type, this);
    }

    /// The live tree, traces and diagrams show `name`, which is copied.
    template <std::integral Count>
    Semaphore(Scheduler& scheduler, Count permits, std::string_view name)
        : Semaphore(scheduler, permits) {
        detail::name_channel(channel(), name);
    }

    /// Waits for a `Permit`.
    detail::AcquireWait acquire() { return detail::AcquireWait{channel()}; }

    /// Gives an empty `Permit` unless one is available.
    Permit try_acquire() {
        detail::AcquireWait wait = acquire();
        return detail::try_take(wait) ? wait.result() : Permit{};
    }

    /// The number of free permits, less those that awake waiters are about to get.
    [[nodiscard]] std::size_t available() const { return detail::ask_available(channel()); }

private:
    [[nodiscard]] detail::Channel& channel() const {
        return detail::checked(channel_.get(), detail::ValueKind::semaphore);
    }

    detail::Handle<detail::Channel, detail::ValueKind::semaphore> channel_;
};

template <>
struct detail::ValueTraits<Semaphore> : TraitsOf<ValueKind::semaphore> {};

/// A value that states can await without polling it.
template <std::copyable T>
class Property {
public:
    Property(Scheduler& scheduler, T value) {
        Change first{present_, value};
        constexpr auto make = [](void* erased) -> detail::Event* {
            auto& change = *static_cast<Change*>(erased);
            return change.present = new Value{std::move(change.value), 1};
        };
        channel_ = Handle{detail::make_property(*detail::Access::target(scheduler), make, &first)};
        present_ = first.present;
        detail::note_channel(channel(), detail::property_type<T>, this);
    }

    /// The live tree, traces and diagrams show `name`, which is copied.
    Property(Scheduler& scheduler, T value, std::string_view name)
        : Property(scheduler, std::move(value)) {
        detail::name_channel(channel(), name);
    }

    /// Deleted, because a name passed in place of the value would convert to `true`.
    template <std::same_as<bool> = T>
    Property(Scheduler& scheduler, const char* text,
             std::string_view name = {}) = delete; // Pass true or false, and then the name.

    /// The value of the latest `set`.
    [[nodiscard]] const T& get() const {
        detail::ask_value(channel());
        return present_->value;
    }

    /// Changes the value now. No waiter runs inside this call.
    void set(T value) {
        constexpr auto copy = [](void* erased) -> detail::Event* {
            const auto& change = *static_cast<Change*>(erased);
            return new Value{std::as_const(change.value), change.present->version + 1};
        };
        constexpr auto assign = [](void* erased) {
            const auto& change = *static_cast<Change*>(erased);
            ++change.present->version;
            change.present->value = std::move(change.value);
            detail::note_owner(change.present->value);
        };
        Change next{present_, value};
        detail::set_property(channel(), copy, assign, &next);
    }

    /// Ends at once if `wanted` accepts the current value. Otherwise it ends at the first `set` of
    /// a value that `wanted` accepts, even if a later `set` changes it again. Gives the accepted
    /// value.
    template <class F>
        requires std::predicate<std::decay_t<F>&, const T&>
    detail::PropertyWait<T, std::decay_t<F>> until(F&& wanted) const {
        detail::gcc12::check_callable<F>();
        return {detail::WaitKind::property_until, channel(), *present_, std::forward<F>(wanted)};
    }

    COSTATE_DETAIL_REFUSE(
        detail::Wait, until(...) const,
        "a Property's until takes a plain function that is given its value and returns bool, as in "
        "until([](int health) { return health <= 0; }). For one value, use until_equal");

    /// The same, but waits for the property to equal `value`.
    detail::PropertyWait<T, detail::EqualTo<T>> until_equal(T value) const
        requires std::equality_comparable<T>
    {
        return {detail::WaitKind::until_equal, channel(), *present_,
                detail::EqualTo<T>{std::move(value)}};
    }

private:
    using Value = detail::PropertyValue<T>;
    using Handle = detail::Handle<detail::Channel, detail::ValueKind::property>;

    struct Change {
        Value* present;
        T& value;
    };

    [[nodiscard]] detail::Channel& channel() const {
        return detail::checked(channel_.get(), detail::ValueKind::property);
    }

    Handle channel_;
    /// The channel owns it, so waits can read it after the property has moved or gone.
    Value* present_ = nullptr;
};

template <class T>
struct detail::ValueTraits<Property<T>> : TraitsOf<ValueKind::property, T> {};

} // namespace costate
