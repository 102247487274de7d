#pragma once

#include "base/two_way_list.hpp"
#include "schedule/faults.hpp"

#include <costate/detail/function.hpp>

#include <concepts>
#include <memory>

namespace costate::detail {

class Observers;
class Witness;

/// One observer. Its `Watch` owns it, and it may outlive the scheduler.
struct Subscription {
    /// It has one of these two.
    std::unique_ptr<Observer> observer;
    Witness* witness = nullptr;
    /// Null once the scheduler has gone.
    Observers* owner = nullptr;
    Subscription* older = nullptr;
    Subscription* newer = nullptr;
    /// Its `Watch` went while observers were being called, so it is to go after that.
    bool detached = false;
    Subscription* next_detached = nullptr;
};

/// Who is told of transitions, in the order in which they were attached.
class Observers {
public:
    Observers() = default;
    Observers(const Observers&) = delete;
    Observers& operator=(const Observers&) = delete;
    ~Observers();

    Subscription& attach(std::unique_ptr<Observer> observer);
    static void detach(Subscription& subscription) noexcept;

    [[nodiscard]] bool empty() const noexcept { return !all_.oldest; }

    template <std::predicate<const Observer&> Matches>
    [[nodiscard]] bool any_of(Matches matches) const {
        for (const Subscription* each = all_.oldest; each; each = each->newer) {
            if (each->observer && matches(*each->observer))
                return true;
        }
        return false;
    }

    /// Calls `tell` with each witness. Returns whether there is an observer too.
    template <std::invocable<Witness&> Tell>
    bool tell_witnesses(Tell tell) const noexcept {
        bool has_observer = false;
        for (const Subscription* each = all_.oldest; each; each = each->newer) {
            if (!each->witness)
                has_observer = true;
            else if (!each->detached)
                attempt([&] { tell(*each->witness); }, [] {});
        }
        return has_observer;
    }

    /// What an observer throws goes to `faults`.
    void notify(const Transition& transition, Faults& faults) noexcept;

private:
    TwoWayList<Subscription> all_;
    Subscription* detached_ = nullptr;
    int notifying_ = 0;
};

} // namespace costate::detail
