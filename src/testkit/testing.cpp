#include <costate/testing.hpp>

#include "base/clock.hpp"
#include "base/seconds.hpp"

#include <costate/inspect.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <ostream>

namespace costate::testkit {

using detail::refuse;
using detail::slack;

bool operator==(const Entered& a, const Entered& b) noexcept {
    return a.state == b.state && std::chrono::abs(a.at - b.at) <= slack;
}

std::ostream& operator<<(std::ostream& out, const Entered& entered) {
    return out << entered.state << " at " << detail::exact_seconds(entered.at);
}

Simulation::Simulation(Scheduler& scheduler, double rate)
    : scheduler_(scheduler), rate_(rate), watch_(scheduler.observe([this](const Transition& step) {
          if (!step.to.empty())
              entered_.emplace_back(step.machine, Entered{step.at, step.to});
      })) {
    if (!(rate > 0) || std::isinf(rate))
        refuse("Simulation was given a rate that is out of range. Pass ticks per second, above 0");
}

void Simulation::plan(detail::RawDuration time, std::function<void()> action) {
    if (time.clamped() == detail::RawDuration::not_a_number)
        refuse("Simulation was given a time that is not a number (NaN). Check what gives it");
    planned_.emplace(time.clamped(), std::move(action));
}

int Simulation::ticks_in(detail::RawDuration time) const {
    const double nanoseconds = time.nanoseconds();
    const double ticks =
        std::ceil((nanoseconds - static_cast<double>(slack.count())) * rate_ / 1e9);
    if (!(nanoseconds >= 0) || ticks > std::numeric_limits<int>::max()) {
        refuse("Simulation was asked to run for a time that is negative, not a number (NaN) or "
               "over two billion ticks. Check its unit");
    }
    return std::max(static_cast<int>(ticks), 0);
}

void Simulation::run_ticks(int count) {
    for (int i = 0; i < count; ++i) {
        while (!planned_.empty() && planned_.begin()->first <= scheduler_.now() + slack)
            planned_.extract(planned_.begin()).mapped()();
        scheduler_.tick(std::chrono::duration<double>{1 / rate_});
    }
}

int Simulation::run_at_most(int limit, const std::function<bool()>& done) {
    int count = 0;
    for (; !done(); ++count) {
        if (count == limit) {
            refuse(fmt::format("run_until gave up after {} ticks. Raise its limit, or see what the "
                               "machines wait for:\n{}",
                               limit, scheduler_));
        }
        run_ticks(1);
    }
    return count;
}

Timeline Simulation::entered() const {
    Timeline timeline;
    for (const auto& each : entered_)
        timeline.push_back(each.second);
    return timeline;
}

Timeline Simulation::entered(std::string_view machine) const {
    Timeline timeline;
    for (const auto& [name, entered] : entered_) {
        if (name == machine)
            timeline.push_back(entered);
    }
    return timeline;
}

std::optional<Desync> sync_test(Rewind& rewind, int ticks, const std::function<void(int)>& step,
                                const std::function<std::uint64_t()>& checksum, int rollback) {
    if (rollback < 1)
        refuse("sync_test was given a rollback that would repeat nothing. Pass 1 tick or more");

    struct Played {
        Snapshot before;
        std::uint64_t checksum = 0;
    };
    std::vector<Played> ring(static_cast<std::size_t>(std::min(rollback, std::max(ticks, 1))));
    const auto played = [&ring](int tick) -> Played& {
        return ring[static_cast<std::size_t>(tick) % ring.size()];
    };

    for (int tick = 1; tick <= ticks; ++tick) {
        rewind.snapshot(played(tick).before);
        step(tick);
        played(tick).checksum = checksum();

        const int first = std::max(tick - rollback + 1, 1);
        rewind.restore(played(first).before);
        for (int again = first; again <= tick; ++again) {
            step(again);
            if (const std::uint64_t second = checksum(); second != played(again).checksum)
                return Desync{again, played(again).checksum, second};
        }
    }
    return std::nullopt;
}

} // namespace costate::testkit
