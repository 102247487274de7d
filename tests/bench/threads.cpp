// Whether two schedulers on two threads get twice as much done. This one measurement goes by the
// wall clock, so it needs two idle cores. The State pattern shows what the hardware allows.

#include "crowd.hpp"
#include "session.hpp"

#include <fmt/format.h>

#include <array>
#include <chrono>
#include <thread>

namespace bench {
namespace {

constexpr std::size_t crowd_size = 100'000;
constexpr int ticks = 120;
constexpr std::array workloads{Workload::garden, Workload::churn};

struct Contender {
    const char* name;
    CrowdMaker* make;
};
constexpr std::array contenders{Contender{"costate", costate_crowd},
                                Contender{"virtual", virtual_crowd}};

/// A world and its scheduler, on cache lines that no other thread writes.
struct alignas(128) Shard {
    Shard(CrowdMaker* make, Workload workload) : crowd(make(workload, world)) { run(); }

    void run() {
        for (int tick = 0; tick < ticks; ++tick) {
            world.advance();
            crowd->tick();
        }
    }

    World world{crowd_size};
    std::unique_ptr<Crowd> crowd;
};

class Threads {
public:
    Threads(CrowdMaker* make, Workload workload, int count) {
        for (int index = 0; index < count; ++index)
            shards_.push_back(std::make_unique<Shard>(make, workload));
    }

    void repeat(benchmark::State& state) {
        const auto start = std::chrono::steady_clock::now();
        for ([[maybe_unused]] auto iteration : state) {
            std::vector<std::thread> threads;
            threads.reserve(shards_.size());
            for (const auto& shard : shards_)
                threads.emplace_back(&Shard::run, shard.get());
            for (std::thread& thread : threads)
                thread.join();
        }
        const std::chrono::duration<double, std::nano> wall =
            std::chrono::steady_clock::now() - start;
        state.counters["wall"] =
            wall.count() / static_cast<double>(shards_.size() * crowd_size * ticks);
    }

private:
    std::vector<std::unique_ptr<Shard>> shards_;
};

} // namespace

void add_threads(Session& session) {
    for (const Workload workload : workloads) {
        for (const auto& [name, make] : contenders) {
            for (const int count : {1, 2})
                session.add("threads", fmt::format("{}/{}/{}", name_of(workload), name, count), 1,
                            repeating<Threads>(make, workload, count), 7);
        }
    }
}

void print_threads(const Session& session) {
    Table table{{"workload", "contender", "one thread, ns", "two threads, ns", "throughput"}};
    for (const Workload workload : workloads) {
        for (const Contender& contender : contenders) {
            const auto wall = [&](int count) {
                return session.counter(
                    fmt::format("threads/{}/{}/{}", name_of(workload), contender.name, count),
                    "wall");
            };
            if (wall(1) && wall(2))
                table.push_back({name_of(workload), contender.name, rounded(*wall(1)),
                                 rounded(*wall(2)), ratio(wall(1), wall(2))});
        }
    }
    print_table("100,000 machines per thread: wall time per machine and tick", table);
}

} // namespace bench
