#pragma once

// A property's value, and the waits on it.

#include <costate/detail/assign.hpp>
#include <costate/detail/channel.hpp>
#include <costate/detail/memory.hpp>
#include <costate/detail/recording.hpp>
#include <costate/detail/wait_share.hpp>

#include <cstdint>
#include <optional>
#include <utility>

namespace costate::detail {

/// The present value of a property, or the copy that a `set` has queued for its waiters.
struct PropertyChange : Event {
    PropertyChange(std::size_t whole_size, std::uint64_t number) noexcept
        : Event(whole_size), version(number) {}

    /// Counts the calls of `set`, from 1 for the first value.
    std::uint64_t version;
};

template <class T>
struct PropertyValue final : PropertyChange {
    template <class U>
    PropertyValue(U&& given, std::uint64_t number)
        : PropertyChange(sizeof(PropertyValue), number), value(std::forward<U>(given)) {
        note_value(*this, value);
    }

    T value;
};

template <class T>
inline constexpr ChannelType property_type{
    ValueKind::property, &value_type<T>,
    [](const Event& event) noexcept -> const void* {
        return detail::address_of(static_cast<const PropertyValue<T>&>(event).value);
    },
    [](void* value) -> Event* {
        return new PropertyValue<T>{std::move(*static_cast<T*>(value)), 0};
    },
    [](Event& event, const void* value, Displaced& displaced) {
        T& present = static_cast<PropertyValue<T>&>(event).value;
        detail::assign_data(present, *static_cast<const T*>(value), displaced);
        note_owner(present);
    }};

/// The channel owns the value that `make(context)` makes.
Channel* make_property(SchedulerData& scheduler, Event* (*make)(void* context), void* context);

/// Queues `copy(context)` if there is any wait on the property, and then calls `assign(context)`.
void set_property(Channel& property, Event* (*copy)(void* context), void (*assign)(void* context),
                  void* context);

/// Called before each `get`. In a replay it puts back the value that the property had then.
void ask_value(Channel& property);

struct PropertyListener : Listener {
    using Look = bool (*)(PropertyListener& listener);

    PropertyListener() noexcept : Listener(WaitKind::until_equal, nullptr), reference(nullptr) {}
    PropertyListener(WaitKind which, Channel& property, Judge event_judge, Look first_look)
        : Listener(which, &property, event_judge), reference(share(&property)), look(first_look) {}

    WaitShare<Channel> reference;
    /// Returns whether the present value ends the wait.
    Look look = nullptr;
    /// The version that it saw as it began. Older ones may still be queued.
    std::uint64_t first_version = 0;
};

template <class T, class Predicate>
struct [[nodiscard]] PropertyWait : PropertyListener {
    using Result = T;
    using Stored = T;

    template <class F>
    PropertyWait(WaitKind which, Channel& property, const PropertyValue<T>& now, F&& test)
        : PropertyListener(which, property, &offer, &look_at_present), present(&now),
          wanted(std::forward<F>(test)) {}

    static bool look_at_present(PropertyListener& listener) {
        auto& self = static_cast<PropertyWait&>(listener);
        if (self.first_version == 0)
            self.first_version = self.present->version;
        return self.accept(self.present->value);
    }

    // It only notices the event, so that no branch hides a change from a later one.
    static Verdict offer(Listener& listener, const Event& event) {
        auto& self = static_cast<PropertyWait&>(listener);
        const auto& change = static_cast<const PropertyValue<T>&>(event);
        const bool ends = change.version > self.first_version && self.accept(change.value);
        return ends ? Verdict::notice : Verdict::decline;
    }

    bool accept(const T& candidate) {
        if (wanted(candidate))
            value.emplace(candidate);
        return value.has_value();
    }

    T result() { return std::move(*value); }
    [[nodiscard]] const T* stored() const noexcept { return detail::address_of(*value); }
    void store(T&& given) { value.emplace(std::move(given)); }

    const PropertyValue<T>* present;
    Predicate wanted;
    std::optional<T> value;
};

template <class T>
struct EqualTo {
    bool operator()(const T& candidate) const { return candidate == value; }

    T value;
};

} // namespace costate::detail
