#include "schedule/observers.hpp"

#include "base/ends.hpp"

#include <utility>

namespace costate::detail {
namespace {

/// An observer may own the `Watch` of another, and so on.
void destroy_subscription(void* subscription) noexcept {
    if (EndScope::postpones(destroy_subscription, subscription))
        return;
    const EndScope nested_ends;
    delete static_cast<Subscription*>(subscription);
}

} // namespace

Observers::~Observers() {
    for (Subscription* subscription = all_.oldest; subscription; subscription = subscription->newer)
        subscription->owner = nullptr;
}

Subscription& Observers::attach(std::unique_ptr<Observer> observer) {
    auto subscription = std::make_unique<Subscription>();
    subscription->observer = std::move(observer);
    subscription->owner = this;
    all_.add(*subscription);
    return *subscription.release();
}

void Observers::detach(Subscription& subscription) noexcept {
    Observers* owner = subscription.owner;
    if (owner && owner->notifying_ > 0) {
        subscription.detached = true;
        subscription.next_detached = std::exchange(owner->detached_, &subscription);
        return;
    }
    if (owner)
        owner->all_.remove(subscription);
    destroy_subscription(&subscription);
}

void Observers::notify(const Transition& transition, Faults& faults) noexcept {
    ++notifying_;
    // An observer may attach another. That one starts with the next transition.
    const Subscription* last = all_.newest;
    for (const Subscription* each = all_.oldest; each;
         each = each == last ? nullptr : each->newer) {
        if (each->detached || each->witness)
            continue;
        attempt([&] { (*each->observer)(transition); },
                [&] { faults.report_unowned(transition.machine); });
    }
    if (--notifying_ > 0)
        return;
    while (detached_)
        detach(*std::exchange(detached_, detached_->next_detached));
}

} // namespace costate::detail
