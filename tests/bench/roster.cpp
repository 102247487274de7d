// A loop over a `Roster`, beside the same loop over a `std::deque`.

#include "session.hpp"

#include <costate/costate.hpp>

#include <fmt/format.h>

#include <array>
#include <deque>
#include <random>
#include <stdexcept>
#include <vector>

namespace bench {
namespace {

using namespace costate;

constexpr std::size_t members = 100'000;

/// The smaller it is, the more a deque gains from having no room between its elements.
template <std::size_t Bytes>
struct Shot {
    explicit Shot(Scheduler& scheduler) : machine(scheduler) {}

    float x = 0;
    float speed = 1;
    int moves = 0;
    std::array<std::byte, Bytes - 12 - sizeof(Machine)> rest{};
    Machine machine;
};

template <std::size_t Bytes>
State in_flight(Shot<Bytes>& /*shot*/) {
    co_await never();
}

template <std::size_t Bytes>
void launch(Shot<Bytes>& shot) {
    shot.machine.go(in_flight<Bytes>, shot);
}

template <class Shots>
void move_all(Shots& shots, benchmark::State& state) {
    const int before = shots.begin()->moves;
    for ([[maybe_unused]] auto iteration : state) {
        for (auto& shot : shots) {
            shot.x += shot.speed;
            ++shot.moves;
        }
        benchmark::ClobberMemory();
    }
    if (shots.size() != members || shots.begin()->moves - before != state.iterations())
        throw std::runtime_error("roster: the loop did not move every shot");
}

template <std::size_t Bytes>
class InDeque {
public:
    InDeque() {
        while (shots_.size() < members)
            launch(shots_.emplace_back(scheduler_));
    }

    void repeat(benchmark::State& state) { move_all(shots_, state); }

private:
    Scheduler scheduler_;
    std::deque<Shot<Bytes>> shots_;
};

template <std::size_t Bytes>
class InRoster {
public:
    /// Each of the `replacements` erases a member at random, and adds a new one.
    explicit InRoster(std::size_t replacements) {
        std::vector<Id> ids(members);
        for (Id& id : ids)
            id = add();
        std::mt19937 random;
        for (; replacements > 0; --replacements) {
            Id& id = ids[random() % members];
            shots_.erase(id);
            id = add();
        }
    }

    void repeat(benchmark::State& state) { move_all(shots_, state); }

private:
    Id add() {
        Shot<Bytes>& shot = shots_.add();
        launch(shot);
        return shots_.id_of(shot);
    }

    Scheduler scheduler_;
    Roster<Shot<Bytes>> shots_{scheduler_};
};

template <std::size_t Bytes>
void add_loops(Session& session) {
    constexpr int loops = 20;
    const std::string size = std::to_string(Bytes);
    session.add("roster", size + "/deque", loops, repeating<InDeque<Bytes>>());
    session.add("roster", size + "/new", loops, repeating<InRoster<Bytes>>(std::size_t{0}));
    session.add("roster", size + "/churned", loops, repeating<InRoster<Bytes>>(5 * members / 2));
}

} // namespace

void add_roster(Session& session) {
    add_loops<24>(session);
    add_loops<64>(session);
    add_loops<256>(session);
}

void print_roster(const Session& session) {
    Table table{{"bytes each", "std::deque, ns", "a new Roster", "after 250,000 replacements"}};
    for (const std::string size : {"24", "64", "256"}) {
        const auto time = [&](const char* variant) {
            return session.time(fmt::format("roster/{}/{}", size, variant));
        };
        if (time("deque") || time("new") || time("churned"))
            table.push_back({size, ratio(time("deque"), members), ratio(time("new"), time("deque")),
                             ratio(time("churned"), time("deque"))});
    }
    print_table("A loop over 100,000 objects: time per object, then as a ratio to a std::deque",
                table);
}

} // namespace bench
