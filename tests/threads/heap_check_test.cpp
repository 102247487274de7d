#include "support/catch.hpp"

#include <costate/costate.hpp>
#include <costate/rewind.hpp>

#include <array>
#include <atomic>
#include <cstdlib>
#include <memory>
#include <string>
#include <thread>
#include <vector>

using namespace costate;
using namespace std::chrono_literals;

namespace {

void write_to(std::vector<std::string>& log) {
    log.emplace_back(100, 'x');
    if (log.size() > 10)
        log.clear();
}

/// Has a local pointer to `busy`, whose bytes the check reads.
State logging(std::vector<std::string>& log, const std::unique_ptr<std::array<long, 4>>& busy,
              int& ticks) {
    const void* volatile pointer = busy.get();
    for (;; ticks += pointer ? 1 : 0) {
        write_to(log);
        co_await next_frame();
    }
}

} // namespace

TEST_CASE("checked Rewinds on two threads go on while a third allocates and writes") {
    const auto busy = std::make_unique<std::array<long, 4>>();
    std::atomic<bool> is_over = false;
    std::thread worker{[&] {
        for (std::vector<std::string> log; !is_over; ++busy->front())
            write_to(log);
    }};

    const auto play = [&busy](int& result) {
        std::vector<std::string> log;
        Scheduler scheduler;
        Rewind rewind{scheduler};
        int& ticks = rewind.make<int>();
        scheduler.spawn(logging, log, busy, ticks).detach();
        for (int round = 0; round < 200; ++round) {
            const Snapshot before = rewind.snapshot();
            scheduler.tick(1ms);
            rewind.restore(before);
            scheduler.tick(1ms);
        }
        result = ticks;
    };
    std::array<int, 2> results{};
    std::thread second{play, std::ref(results[1])};
    play(results[0]);
    second.join();
    is_over = true;
    worker.join();
    CHECK(results == std::array{200, 200});
}

TEST_CASE("what a thread has deleted is freed at the first snapshot after it has ended") {
    static int releases = 0;
    Scheduler scheduler;
    const Rewind rewind{scheduler};
    std::thread{[] {
        note_delete(note_new(std::malloc(8), 8), [](void* block) {
            ++releases;
            std::free(block);
        });
    }}.join();
    CHECK(releases == 0);
    const Snapshot snapshot = rewind.snapshot();
    CHECK(releases == 1);
}
