#pragma once

// What a state may tell a `Saves`. Loading runs each state again from its first line, and every
// wait that had ended ends at once, as it did before. Without a `Saves` these do nothing.

#include <costate/detail/assign.hpp>
#include <costate/detail/recording.hpp>

#include <concepts>
#include <optional>
#include <source_location>
#include <type_traits>
#include <utility>

namespace costate {

/// A local of a state or task that a replay gives the values that it had: when it was made, after
/// each wait, at each checkpoint, and at the save. Use it for a local that changes during a wait. A
/// game that saves by hand also needs it for what comes from the world.
template <std::movable T>
class Saved : detail::SavedLocal {
public:
    Saved(std::source_location written_at = std::source_location::current())
        requires std::default_initializable<T>
        : Saved(T{}, written_at) {}

    template <std::convertible_to<T> U = T>
    Saved(U&& first, std::source_location written_at = std::source_location::current())
        : SavedLocal(detail::value_type<T>, sizeof(Saved), &assign_to, written_at) {
        const detail::SkippedScope skipped{detail::Skipped::callback, false};
        const void* offered = nullptr;
        if constexpr (std::is_same_v<std::remove_cvref_t<U>, T>)
            offered = static_cast<const void*>(detail::address_of(first));
        if (!take_recalled(offered))
            kept_.emplace(std::forward<U>(first));
        join(static_cast<void*>(detail::address_of(*kept_)));
    }

    /// A replay does not call `make`, so it may have effects, such as rolling dice.
    template <std::invocable F>
        requires(!std::convertible_to<F, T> && std::convertible_to<std::invoke_result_t<F>, T>)
    Saved(F&& make, std::source_location written_at = std::source_location::current())
        : SavedLocal(detail::value_type<T>, sizeof(Saved), &assign_to, written_at) {
        const detail::SkippedScope skipped{detail::Skipped::callback};
        if (!take_recalled(nullptr)) {
            const detail::UnrecordedScope unrecorded;
            kept_.emplace(std::forward<F>(make)());
        }
        join(static_cast<void*>(detail::address_of(*kept_)));
    }

    template <std::convertible_to<T> U = T>
    Saved& operator=(U&& next) {
        *kept_ = std::forward<U>(next);
        return *this;
    }

    [[nodiscard]] T& operator*() noexcept { return *kept_; }
    [[nodiscard]] const T& operator*() const noexcept { return *kept_; }
    T* operator->() noexcept { return detail::address_of(*kept_); }
    const T* operator->() const noexcept { return detail::address_of(*kept_); }

private:
    bool take_recalled(const void* offered) {
        const detail::Boxed first = recall(offered);
        if (first.get())
            kept_.emplace(std::move(*static_cast<T*>(first->value)));
        return kept_.has_value();
    }

    static void assign_to(SavedLocal& local, void* given,
                          [[maybe_unused]] detail::Displaced& displaced) {
        if constexpr (std::copyable<T>)
            detail::assign_data(**static_cast<Saved*>(&local), *static_cast<const T*>(given),
                                displaced);
        else
            *static_cast<Saved&>(local) = std::move(*static_cast<T*>(given));
    }

    /// A replay assigns to it even if the local is const.
    mutable std::optional<T> kept_;
};

template <class T>
    requires(!std::invocable<T>)
Saved(T) -> Saved<T>;

template <std::invocable F>
Saved(F) -> Saved<std::remove_cvref_t<std::invoke_result_t<F>>>;

template <class T>
struct detail::ValueTraits<Saved<T>> : TraitsOf<ValueKind::saved, T> {};

/// Whether the calling state is being run again by a load. Skip sounds, and any other effect
/// outside the game's saved data, while it is true.
[[nodiscard]] bool replaying() noexcept;

/// Forgets what the calling state or task has done since this same call last ran. Whatever one lap
/// hands to the next must then be `Saved`. A loop whose locals repeat forgets its laps by itself.
void checkpoint(std::source_location call = std::source_location::current()) noexcept;

} // namespace costate
