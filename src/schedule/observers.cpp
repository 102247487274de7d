#include "schedule/observers.hpp"

#include <algorithm>
#include <utility>

namespace costate::detail {

struct Subscription {
    std::unique_ptr<Observer> observer;
    /// Null once the scheduler has gone.
    Hooks* hooks = nullptr;
    /// The `Watch`'s share, null once that has gone.
    std::shared_ptr<Subscription> watched;
};

Hooks::~Hooks() {
    for (const auto& subscription : subscriptions_)
        subscription->hooks = nullptr;
    if (pending)
        print_unreported({pending, {}, {}, {}, 0});
}

Subscription& Hooks::attach(std::unique_ptr<Observer> observer) {
    auto subscription = std::make_shared<Subscription>();
    subscriptions_.push_back(subscription);
    subscription->observer = std::move(observer);
    subscription->hooks = this;
    subscription->watched = subscription;
    return *subscription;
}

void Hooks::detach(Subscription& subscription) noexcept {
    const std::shared_ptr<Subscription> last_share = std::move(subscription.watched);
    if (subscription.hooks)
        subscription.hooks->drop_detached();
}

void Hooks::drop_detached() noexcept {
    // One at a time, since an observer that is destroyed may own other watches.
    while (notifying_ == 0) {
        const auto found =
            std::ranges::find_if(subscriptions_, [](const auto& each) { return !each->watched; });
        if (found == subscriptions_.end())
            return;
        const std::shared_ptr<Subscription> dropped = std::move(*found);
        subscriptions_.erase(found);
    }
}

void Hooks::notify(const Transition& transition) noexcept {
    ++notifying_;
    // By index, since an observer may attach another. That one starts with the next transition.
    // NOLINTNEXTLINE(modernize-loop-convert)
    for (std::size_t i = 0, count = subscriptions_.size(); i < count; ++i) {
        const Subscription& subscription = *subscriptions_[i];
        if (!subscription.watched)
            continue;
        attempt([&] { (*subscription.observer)(transition); },
                [&] { report({std::current_exception(), transition.machine, {}, {}, 0}, 0); });
    }
    --notifying_;
    drop_detached();
}

void Hooks::report(const Fault& fault, std::uint64_t machine) noexcept {
    // A handler whose own calls keep failing would otherwise recurse without end.
    constexpr int deepest_handler = 8;
    const std::shared_ptr<ErrorHandler> handler = on_error;
    if (!handler || handlers == deepest_handler)
        return pass_on(fault, machine);

    ++handlers;
    attempt([&] { (*handler)(fault); },
            [&] {
                pass_on(
                    {std::current_exception(), fault.machine, fault.state, fault.file, fault.line},
                    machine);
            });
    --handlers;
}

void Hooks::pass_on(const Fault& fault, std::uint64_t machine) noexcept {
    const bool caught =
        catcher.fault && (catcher.machine == 0 || machine == 0 || catcher.machine == machine);
    std::exception_ptr& first = caught ? *catcher.fault : pending;
    if (first)
        print_unreported(fault);
    else
        first = fault.error;
}

} // namespace costate::detail
