#pragma once

// The job on another thread, of docs/recipes.md.

#include <costate/costate.hpp>
#include <costate/sync.hpp>

#include <atomic>
#include <concepts>
#include <future>
#include <memory>
#include <type_traits>

namespace recipes {

using namespace costate;

// listing: job
using Cancelled = std::atomic<bool>;

template <std::invocable<const Cancelled&> Job>
Task<std::invoke_result_t<Job&, const Cancelled&>> in_background(Scheduler& scheduler, Job job) {
    Cancelled cancelled = false;
    const auto done = std::make_shared<Mailbox<>>(scheduler);
    const auto report = [weak = std::weak_ptr{done}] { // runs on the scheduler's thread
        if (const auto mailbox = weak.lock())
            mailbox->send();
    };
    auto result = std::async(std::launch::async, [&] { // its destructor waits for the thread
        const auto on_return = on_exit([&] { scheduler.post(report); });
        return job(cancelled);
    });
    const auto cancel = on_exit([&] { cancelled = true; });
    co_await *done;
    co_return result.get();
}
// end listing

} // namespace recipes
