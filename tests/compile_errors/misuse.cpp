// Each macro swaps a correct line for a mistake. With none defined, this file compiles.

#include <costate/costate.hpp>

#include <chrono>
#include <coroutine>
#include <memory>
#include <utility>

using namespace costate;
using namespace std::chrono_literals;

State idle();
Task<> blink();

State await_a_number() {
#ifdef AWAIT_NUMBER
    co_await 0.5;
#else
    co_await 0.5s;
#endif
}

State await_a_foreign_awaitable() {
#ifdef AWAIT_FOREIGN
    co_await std::suspend_always{};
#else
    co_await next_frame();
#endif
}

State await_a_named_wait() {
    auto wait = frames(2);
#ifdef AWAIT_NAMED
    co_await wait;
#else
    co_await std::move(wait);
#endif
}

State yield_a_task() {
#ifdef YIELD_TASK
    co_yield blink();
#else
    co_await blink();
#endif
}

State yield_a_named_state() {
    State next = idle();
#ifdef YIELD_NAMED
    co_yield next;
#else
    co_yield std::move(next);
#endif
}

void tick_by_a_number(Scheduler& scheduler) {
#ifdef TICK_NUMBER
    scheduler.tick(0.016F);
#else
    scheduler.tick(std::chrono::duration<float>{0.016F});
#endif
}

State capture_an_owner(std::shared_ptr<bool> open) {
#ifdef TEMPORARY_LAMBDA
    co_await until([open] { return *open; });
#else
    const auto is_open = [open] { return *open; };
    co_await until(is_open);
#endif
}

State forget_to_await() {
#if defined(DISCARD_WAIT)
    next_frame();
#elif defined(DISCARD_STATE)
    idle();
#else
    co_await next_frame();
    co_await idle();
#endif
    co_return;
}

void forget_the_machine(Scheduler& scheduler) {
#ifdef DISCARD_MACHINE
    scheduler.spawn(idle());
#else
    scheduler.spawn(idle()).detach();
#endif
}
