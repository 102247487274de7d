// The least that coroutines can cost: a list of handles, a heap of deadlines and pooled frames. It
// has no cancellation, nesting, order, exceptions or checks, so it is a limit and no rival.

#include "crowd.hpp"

#include <algorithm>
#include <coroutine>
#include <exception>
#include <functional>
#include <memory_resource>
#include <utility>

namespace bench {
namespace {

/// Every frame is this large, and is reused once it is free.
constexpr std::size_t frame_size = 128;
void* free_frames = nullptr;

struct Coroutine {
    struct promise_type {
        static void* operator new(std::size_t size) {
            static std::pmr::monotonic_buffer_resource fresh;
            if (size > frame_size)
                std::terminate();
            return free_frames ? std::exchange(free_frames, *static_cast<void**>(free_frames))
                               : fresh.allocate(frame_size);
        }
        static void operator delete(void* frame) noexcept {
            *static_cast<void**>(frame) = std::exchange(free_frames, frame);
        }

        Coroutine get_return_object() { return {Handle::from_promise(*this)}; }
        std::suspend_always initial_suspend() noexcept { return {}; }
        std::suspend_always final_suspend() noexcept { return {}; }
        std::suspend_always yield_value(Coroutine next) noexcept {
            successor = next.handle;
            return {};
        }
        void return_void() {}
        void unhandled_exception() { std::terminate(); }

        std::coroutine_handle<promise_type> successor;
    };
    using Handle = std::coroutine_handle<promise_type>;

    Handle handle;
};

class BareCrowd final : public Crowd {
public:
    BareCrowd(Workload workload, World& world)
        : workload_(workload), world_(world), waiting_(world.agents.size()),
          woken_(world.agents.size()), next_free_(waiting_.data()) {
        if (workload != Workload::spawn)
            start_all();
    }
    BareCrowd(const BareCrowd&) = delete;
    BareCrowd& operator=(const BareCrowd&) = delete;
    ~BareCrowd() override { end_all(); }

    void tick() override {
        if (workload_ == Workload::spawn) {
            start_all();
            end_all();
        }
        const Coroutine::Handle* last = next_free_;
        waiting_.swap(woken_);
        next_free_ = waiting_.data();
        for (const Coroutine::Handle* each = woken_.data(); each != last; ++each)
            run(*each);

        const std::int64_t end = now_ + tick_length;
        while (!alarms_.empty() && alarms_.front().time <= end) {
            std::ranges::pop_heap(alarms_, std::greater{}, &Alarm::time);
            const Alarm due = alarms_.back();
            alarms_.pop_back();
            now_ = due.time;
            run(due.sleeper);
        }
        now_ = end;
    }

private:
    struct Alarm {
        std::int64_t time;
        Coroutine::Handle sleeper;
    };

    struct NextTick : std::suspend_always {
        void await_suspend(Coroutine::Handle handle) const noexcept {
            *crowd->next_free_++ = handle;
        }
        BareCrowd* crowd;
    };

    struct Sleep : std::suspend_always {
        void await_suspend(Coroutine::Handle handle) const {
            crowd->alarms_.push_back({crowd->now_ + length, handle});
            std::ranges::push_heap(crowd->alarms_, std::greater{}, &Alarm::time);
        }
        BareCrowd* crowd;
        Micros length;
    };

    static void run(Coroutine::Handle handle) {
        for (handle.resume(); const Coroutine::Handle next = handle.promise().successor;
             handle.resume())
            std::exchange(handle, next).destroy();
    }

    Coroutine moving(Agent& agent) {
        for (;;) {
            co_await NextTick{{}, this};
            fly(agent, tick_seconds);
        }
    }

    Coroutine listening(Agent& agent) {
        for (;;) {
            co_await NextTick{{}, this};
            agent.work += world_.ticks;
        }
    }

    template <bool IsPing>
    Coroutine flipping(Agent& agent) {
        agent.work += IsPing ? worth::first : worth::second;
        co_await NextTick{{}, this};
        co_yield flipping<!IsPing>(agent);
    }

    template <std::size_t Stage>
    Coroutine sleeping(Agent& agent) {
        agent.work += std::array{worth::first, worth::second, worth::third}[Stage];
        co_await Sleep{{}, this, agent.lengths[Stage]};
        co_yield sleeping<(Stage + 1) % 3>(agent);
    }

    Coroutine first_state(Agent& agent) {
        switch (workload_) {
        case Workload::loop:
            return moving(agent);
        case Workload::signal:
            return listening(agent);
        case Workload::churn:
            return starts_with_ping(agent) ? flipping<true>(agent) : flipping<false>(agent);
        default:
            return sleeping<0>(agent);
        }
    }

    void start_all() {
        for (Agent& agent : world_.agents)
            run(first_state(agent).handle);
    }

    void end_all() {
        while (next_free_ != waiting_.data())
            (--next_free_)->destroy();
        for (const Alarm& alarm : alarms_)
            alarm.sleeper.destroy();
        alarms_.clear();
    }

    Workload workload_;
    World& world_;
    std::vector<Coroutine::Handle> waiting_;
    std::vector<Coroutine::Handle> woken_;
    /// The end of those in `waiting_`.
    Coroutine::Handle* next_free_;
    std::vector<Alarm> alarms_;
    std::int64_t now_ = 0;
};

} // namespace

std::unique_ptr<Crowd> bare_crowd(Workload workload, World& world) {
    if (workload == Workload::garden || workload == Workload::move || workload == Workload::hero)
        return nullptr;
    return std::make_unique<BareCrowd>(workload, world);
}

} // namespace bench
