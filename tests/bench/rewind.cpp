// Snapshot and restore beside a memcpy of as many bytes.

#include "rewound_garden.hpp"
#include "session.hpp"

#include <costate/rewind.hpp>

#include <fmt/format.h>

#include <array>
#include <cstring>

namespace bench {
namespace {

using namespace costate;

constexpr std::array<std::size_t, 2> sizes{1'000, 100'000};

enum class Operation { snapshot, restore, memcpy };

class Copying {
public:
    Copying(std::size_t count, Operation operation) : operation_(operation) {
        const World model{count};
        rewind_.make<RewoundGarden>(scheduler_, rewind_.resource(), model);
        for (int tick = 0; tick < 60; ++tick)
            scheduler_.tick(frame_time);
        rewind_.snapshot(snapshot_);
        if (operation == Operation::memcpy) {
            source_.assign(scheduler_.peak_memory(), std::byte{1});
            target_ = source_;
        }
    }

    void repeat(benchmark::State& state) {
        copy();
        for ([[maybe_unused]] auto iteration : state)
            copy();
        state.counters["bytes"] = static_cast<double>(snapshot_.size());
    }

private:
    void copy() {
        switch (operation_) {
        case Operation::snapshot:
            rewind_.snapshot(snapshot_);
            break;
        case Operation::restore:
            rewind_.restore(snapshot_);
            break;
        case Operation::memcpy:
            std::memcpy(target_.data(), source_.data(), source_.size());
            break;
        }
        benchmark::ClobberMemory();
    }

    Operation operation_;
    Scheduler scheduler_;
    Rewind rewind_{scheduler_, Rewind::unchecked};
    Snapshot snapshot_;
    std::vector<std::byte> source_;
    std::vector<std::byte> target_;
};

} // namespace

void add_rewind(Session& session) {
    for (const std::size_t count : sizes) {
        const auto add = [&](const char* name, Operation operation) {
            session.add("rewind", fmt::format("{}/{}", name, count),
                        static_cast<int>(500'000 / count), repeating<Copying>(count, operation));
        };
        add("snapshot", Operation::snapshot);
        add("restore", Operation::restore);
        add("memcpy", Operation::memcpy);
    }
}

void print_rewind(const Session& session) {
    Table table{{"machines", "snapshot, bytes", "memcpy, us", "snapshot", "restore"}};
    for (const std::size_t count : sizes) {
        const auto name = [&](const char* operation) {
            return fmt::format("rewind/{}/{}", operation, count);
        };
        const auto plain = session.time(name("memcpy"));
        if (plain)
            table.push_back({std::to_string(count),
                             ratio(session.counter(name("memcpy"), "bytes"), 1), ratio(plain, 1000),
                             ratio(session.time(name("snapshot")), plain),
                             ratio(session.time(name("restore")), plain)});
    }
    print_table("Rewind, as a ratio to a memcpy of the arena's used bytes", table);
}

} // namespace bench
