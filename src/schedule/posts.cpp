#include "schedule/posts.hpp"

#include <memory>
#include <utility>

namespace costate::detail {

void Posts::add(Posted& function) noexcept {
    function.next = newest_.load(std::memory_order_relaxed);
    while (!newest_.compare_exchange_weak(function.next, &function, std::memory_order_release,
                                          std::memory_order_relaxed)) {
    }
}

void Posts::collect() noexcept {
    for (Posted* rest = newest_.exchange(nullptr, std::memory_order_acquire); rest;) {
        Posted* function = std::exchange(rest, rest->next);
        function->next = std::exchange(due_, function);
    }
}

void Posts::run(Faults& faults) noexcept {
    for (collect(); due_;) {
        const std::unique_ptr<Posted> function{std::exchange(due_, due_->next)};
        attempt(*function, [&] { faults.report_unowned(); });
    }
}

void Posts::clear() noexcept {
    for (collect(); due_; collect())
        delete std::exchange(due_, due_->next);
}

} // namespace costate::detail
