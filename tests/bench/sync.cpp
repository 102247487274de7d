// What machines cost while they wait on a mailbox, a semaphore or a property, and whether a
// hand-over depends on how many wait.

#include "session.hpp"
#include "states.hpp"

#include <costate/sync.hpp>

#include <fmt/format.h>

#include <array>
#include <stdexcept>

namespace bench {
namespace {

using namespace costate;

constexpr std::size_t few = 10;
constexpr std::size_t many = 100'000;

struct Sources {
    Scheduler scheduler;
    Mailbox<std::size_t> mailbox{scheduler};
    Semaphore semaphore{scheduler, 1};
    Property<bool> property{scheduler, false};
    Permit permit = semaphore.try_acquire();
    std::size_t served = 0;
};

State taking_values(Sources& sources) {
    for (;;)
        sources.served += co_await sources.mailbox;
}

State taking_permits(Sources& sources) {
    for (;;) {
        sources.permit = co_await sources.semaphore.acquire();
        ++sources.served;
    }
}

State watching(Sources& sources) {
    co_await sources.property.until_equal(true);
}

struct Kind {
    const char* name;
    State (*waiter)(Sources&);
    /// Makes one waiter due. It is null for a property, whose `set` is for all of them.
    void (*offer)(Sources&);
};

constexpr std::array kinds{
    Kind{"mailbox", taking_values, [](Sources& sources) { sources.mailbox.send(1); }},
    Kind{"semaphore", taking_permits, [](Sources& sources) { sources.permit = {}; }},
    Kind{"property", watching, nullptr}};

/// Ticks a line of waiters. If it is not idle, each tick sends the first of them to the back.
class Line {
public:
    Line(const Kind& kind, std::size_t waiters, bool is_idle)
        : offer_(is_idle ? nullptr : kind.offer) {
        for (std::size_t waiter = 0; waiter < waiters; ++waiter)
            sources_.scheduler.spawn(kind.waiter, sources_).detach();
    }

    void repeat(benchmark::State& state) {
        sources_.served = 0;
        for ([[maybe_unused]] auto iteration : state) {
            if (offer_)
                offer_(sources_);
            sources_.scheduler.tick(frame_time);
        }
        if (std::cmp_not_equal(sources_.served, offer_ ? state.iterations() : 0))
            throw std::runtime_error("sync: the wrong number of waiters was served");
    }

private:
    Sources sources_;
    void (*offer_)(Sources&);
};

std::string variant_of(const Kind& kind, std::size_t waiters, bool is_idle) {
    return fmt::format("{}/{}/{}", kind.name, is_idle ? "idle" : "hand_over", waiters);
}

} // namespace

void add_sync(Session& session) {
    // Enough for every waiter to have a turn in each repetition.
    constexpr int ticks = many;
    for (const Kind& kind : kinds) {
        for (const bool is_idle : {true, false}) {
            for (const std::size_t waiters : {few, many}) {
                if (is_idle || kind.offer) {
                    session.add("sync", variant_of(kind, waiters, is_idle), ticks,
                                repeating<Line>(kind, waiters, is_idle), 5);
                }
            }
        }
    }
}

void print_sync(const Session& session) {
    Table table{{"waiting on", "in each tick", "10 waiting, ns", "100,000 waiting, ns"}};
    for (const Kind& kind : kinds) {
        for (const bool is_idle : {true, false}) {
            const auto time = [&](std::size_t waiters) {
                return session.time("sync/" + variant_of(kind, waiters, is_idle));
            };
            if (time(few) || time(many)) {
                table.push_back({kind.name, is_idle ? "nothing" : "one hand-over",
                                 ratio(time(few), 1), ratio(time(many), 1)});
            }
        }
    }
    print_table("One tick of machines that wait on each other", table);
}

} // namespace bench
