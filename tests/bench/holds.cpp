// How the time to take and release holds on one group grows with their number.

#include "session.hpp"
#include "states.hpp"

#include <fmt/format.h>

#include <array>
#include <stdexcept>
#include <string_view>
#include <vector>

namespace bench {
namespace {

using namespace costate;

constexpr std::array<std::size_t, 3> hold_counts{1'000, 10'000, 100'000};

State holding(TimeGroup& group, std::size_t count) {
    std::vector<Hold> holds;
    while (holds.size() < count)
        holds.push_back(group.hold());
    co_await never();
}

State waiting_for_ever() {
    co_await never();
}

enum class Holder { plain_code, outsiders, a_member };

/// A group with as many members as it gets holds. They are released oldest first.
class Holds {
public:
    Holds(std::size_t count, Holder holder) : holder_(holder) {
        while (members_.size() < count)
            group_.add(members_.emplace_back(scheduler_.spawn(waiting_for_ever)));
    }

    void repeat(benchmark::State& state) {
        for ([[maybe_unused]] auto iteration : state) {
            std::vector<Hold> holds;
            std::vector<Machine> holders;
            if (holder_ == Holder::a_member) {
                group_.add(holders.emplace_back(scheduler_));
                holders.back().go(holding, group_, members_.size());
            }
            while (holder_ == Holder::outsiders && holders.size() < members_.size())
                holders.push_back(scheduler_.spawn(holding, group_, std::size_t{1}));
            while (holder_ == Holder::plain_code && holds.size() < members_.size())
                holds.push_back(group_.hold());
            const bool was_held = members_.back().paused();
            holds.clear();
            holders.clear();
            if (!was_held || members_.back().paused())
                throw std::runtime_error("holds: the group was not held and then freed");
        }
    }

private:
    Holder holder_;
    Scheduler scheduler_;
    TimeGroup group_{scheduler_};
    std::vector<Machine> members_;
};

constexpr std::array<std::pair<std::string_view, Holder>, 3> holder_kinds{
    {{"plain code", Holder::plain_code},
     {"outsiders", Holder::outsiders},
     {"a member", Holder::a_member}}};

} // namespace

void add_holds(Session& session) {
    for (const auto& [name, holder] : holder_kinds)
        for (const std::size_t count : hold_counts)
            session.add("holds", fmt::format("{}/{}", count, name), 1,
                        repeating<Holds>(count, holder), 5);
}

void print_holds(const Session& session) {
    Table table{{"held by", "holds", "total, ms", "ratio to a tenth as many"}};
    for (const auto& kind : holder_kinds) {
        const auto time = [&](std::size_t count) {
            return session.time(fmt::format("holds/{}/{}", count, kind.first));
        };
        for (const std::size_t count : hold_counts) {
            if (time(count))
                table.push_back({std::string{kind.first}, std::to_string(count),
                                 ratio(time(count), 1e6), ratio(time(count), time(count / 10))});
        }
    }
    print_table("Taking and releasing holds on a group with as many members", table);
}

} // namespace bench
