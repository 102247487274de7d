#pragma once

#include "ledger.hpp"
#include "random.hpp"

#include <costate/costate.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <utility>

namespace random_programs {

enum class Key : std::uint8_t { a, b, c };

/// What random programs throw.
struct Mishap {};

/// What a program may do.
struct Rules {
    /// It waits only on durations and signals, and defers nothing.
    bool splittable = false;
    /// It keeps all that it makes in the arena.
    bool rewindable = false;
    bool may_destroy_scheduler = false;
    /// How many states, tasks and calls it may spend. After that it only waits.
    int fuel = 400;
    /// It makes and awaits far more `Resumable`s.
    bool favours_resumables = false;
};

/// What is not rewound.
struct Outside {
    std::unique_ptr<costate::Scheduler> scheduler;
    Verdict verdict;
    bool ticking = false;
};

/// A member of the world's roster.
struct Member {
    explicit Member(costate::Scheduler& scheduler) : machine(scheduler) {}

    /// Cleared after the machine's exit actions.
    struct Mark {
        ~Mark() { is_whole = false; }
        volatile bool is_whole = true;
    } mark;
    costate::Machine machine;
};

/// The game that a random program plays. The program is not written down beforehand: each state
/// draws its next move from `random`, so two runs agree only if all their code ran in one order.
class World {
public:
    World(Outside& outside, std::uint64_t seed, const Rules& program_rules);

    /// Adds to the digest. With COSTATE_RANDOM_TRACE set, also prints.
    void note(const char* what, std::int64_t value = 0) noexcept;
    void expect(bool holds, const char* rule) noexcept { outside_->verdict.expect(holds, rule); }
    [[nodiscard]] std::uint64_t digest() const noexcept { return digest_; }

    /// Takes a unit of fuel, if there is any.
    bool spend() noexcept { return std::exchange(fuel_, std::max(fuel_ - 1, 0)) > 0; }

    /// The library has resumed or called code of `id`, which may now meddle or throw.
    void wake(Id id, const char* what, std::int64_t value = 0);

    /// Makes one random call into the library, and swallows what that may throw.
    void meddle() noexcept;
    void maybe_meddle() noexcept;
    void spawn();

    /// Follows the observer's notices, which must pair each entry with one exit.
    void observe(const costate::Transition& transition) noexcept;
    /// Notes the exception being handled, which must be of a kind that the program can cause.
    void note_exception() noexcept;

    /// Checks what must hold whenever no call into the scheduler is under way.
    void check_at_rest();
    /// From now on, states only wait.
    void drain_fuel() noexcept { fuel_ = 0; }
    /// Destroys everything in a random order, the scheduler too, and checks that all has exited.
    void close() noexcept;

    [[nodiscard]] costate::Duration now() const noexcept { return now_; }

    Rules rules;
    Random random;
    Ledger ledger;
    int ticks = 0;
    std::array<bool, 3> flags{};
    std::array<std::optional<costate::Signal<int>>, 2> signals;
    std::optional<costate::Input<Key>> input;
    std::array<std::optional<costate::Resumable>, 3> resumables;
    std::array<costate::Machine, 5> machines;
    std::optional<costate::Roster<Member>> roster;
    /// By the number of its machine in the ledger.
    std::array<bool, Ledger::most_machines> is_member{};

private:
    void command(costate::Machine& machine);
    void feed();
    void rearrange();
    void replace_resumable(std::optional<costate::Resumable> next) noexcept;
    void spawn_crowd();
    void change_roster();
    void destroy_one() noexcept;
    void destroy_scheduler() noexcept;
    template <class Call>
    void cancelling(const costate::Machine& machine, Call call);
    [[nodiscard]] Id id_of(const costate::Machine& machine) const noexcept;
    [[nodiscard]] costate::Scheduler* scheduler() const noexcept {
        return outside_->scheduler.get();
    }

    Outside* outside_;
    int fuel_;
    /// The odds against a call from inside, which differ from program to program.
    int calm_;
    int nested_calls_ = 0;
    std::uint64_t digest_ = 0;
    costate::Duration now_{};
    std::array<costate::Hold, 2> holds_;
    std::array<costate::Id, 3> members_;
    /// `Machine::id` for each of the ledger's machines, once `spawn` has returned.
    std::array<std::uint64_t, Ledger::most_machines> machine_ids_{};
    std::array<bool, Ledger::most_machines> is_erased_{};
    Id last_machine_ = 0;
    /// States entered and not yet left, by the observer's notices.
    int noticed_ = 0;
    bool notices_complete_ = true;
};

/// A state that does anything.
costate::State wander(World& world, Origin origin);

namespace member {
/// The same, as the first state of a member. It has the same name, for the observer.
costate::State wander(World& world, const Member& self, Origin origin);
} // namespace member

/// A short-lived state that the ledger does not follow. Many of them make slots move.
costate::State extra(World& world, int number);

/// Replaces the value in such a way that its destructor may use the optional.
template <class T>
void replace(std::optional<T>& place, std::optional<T> value = std::nullopt) noexcept {
    place.swap(value);
}

} // namespace random_programs
