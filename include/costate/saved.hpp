#pragma once

// The marks that let a state be saved. Loading runs each state again from its first line, and every
// wait that had ended ends at once, as it did before. Without a `Saves` the marks do nothing.

#include <costate/detail/recording.hpp>

#include <concepts>
#include <optional>
#include <source_location>
#include <type_traits>
#include <utility>

namespace costate {

/// A local of a state or task that a replay gives the values that it had: when it was made, after
/// each wait, at each checkpoint, and at the save. Use it for what comes from the world, changes
/// during a wait, or is carried from one lap of a loop to the next.
template <std::movable T>
class Saved : detail::SavedLocal {
public:
    Saved()
        requires std::default_initializable<T>
        : Saved(T{}) {}

    template <std::convertible_to<T> U = T>
    Saved(U&& first) : SavedLocal(detail::value_type<T>, sizeof(Saved), &assign_to) {
        if (!take_recalled())
            kept_.emplace(std::forward<U>(first));
        join(static_cast<void*>(detail::address_of(*kept_)));
    }

    /// A replay does not call `make`, so it may have effects, such as rolling dice.
    template <std::invocable F>
        requires(!std::convertible_to<F, T> && std::convertible_to<std::invoke_result_t<F>, T>)
    Saved(F&& make) : SavedLocal(detail::value_type<T>, sizeof(Saved), &assign_to) {
        if (!take_recalled()) {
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
    bool take_recalled() {
        const detail::Boxed recalled = recall();
        if (recalled.get())
            kept_.emplace(std::move(*static_cast<T*>(recalled->value)));
        return kept_.has_value();
    }

    // A copy keeps a container's buffer, and so the iterators of a loop over it.
    static void assign_to(SavedLocal& local, void* given) {
        if constexpr (std::is_copy_assignable_v<T>)
            *static_cast<Saved&>(local) = *static_cast<const T*>(given);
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

/// Forgets what the calling state or task has done since this same call last ran. Begin each lap of
/// an endless loop with it. What one lap hands to the next must then be `Saved`.
void checkpoint(std::source_location call = std::source_location::current()) noexcept;

} // namespace costate
