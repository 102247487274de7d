#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>

namespace random_programs {

/// Numbers a run of a state or task, or a machine. Zero is for one that is absent or unknown, as
/// is the machine of a `Resumable` that any machine may await.
using Id = std::uint16_t;

/// Where a state or task comes from.
struct Origin {
    Id machine = 0;
    Id parent = 0;
    /// What must have exited before it starts.
    Id predecessor = 0;
};

/// The first rule that a program saw broken. It is kept apart, so that no restore forgets it.
struct Verdict {
    void expect(bool holds, const char* rule) noexcept {
        if (!holds && !broken)
            broken = rule;
    }

    const char* broken = nullptr;
};

/// A model of which states and tasks are alive, kept from what their own code reports.
/// It never allocates, so it works in a snapshot and when memory has run out.
class Ledger {
public:
    explicit Ledger(Verdict& verdict) noexcept : verdict_(&verdict) {}

    Id enter(const Origin& origin, bool is_state) {
        verdict_->expect(!runs_[origin.predecessor].alive, "a state ends before its successor");
        verdict_->expect(!origin.parent || runs_[origin.parent].alive, "a child has a parent");
        verdict_->expect(!is_cancelled(origin.parent) && !is_cancelled(origin.predecessor),
                         "what was cancelled starts nothing");
        const Id id = ++last_;
        runs_.at(id) = {origin.machine, origin.parent, is_state ? id : state_of(origin.parent), 0,
                        true};
        ++runs_[origin.parent].children;
        ++alive_;
        states_alive_ += is_state ? 1 : 0;
        return id;
    }

    void exit(Id id) noexcept {
        Run& run = runs_[id];
        verdict_->expect(run.alive, "a state exits only once");
        verdict_->expect(run.children == 0, "children exit before their parent");
        run.alive = false;
        --runs_[run.parent].children;
        --alive_;
        states_alive_ -= run.state == id ? 1 : 0;
    }

    /// The library has called or resumed code of `id`.
    void wake(Id id) noexcept {
        verdict_->expect(runs_[id].alive, "no line runs after its state has exited");
        verdict_->expect(!is_cancelled(id), "no line runs after go, stop or destruction");
    }

    /// Calls on a busy machine take effect in order, so a `go` or `push` may run it before a later
    /// call ends or pauses it. The model does not follow that, and excuses such a machine.
    void note_call(Id machine, bool starts) noexcept {
        Calls& calls = calls_[machine];
        if (calls != Calls::none)
            calls = Calls::after_start;
        else if (starts)
            calls = Calls::start;
    }
    void excuse(Id machine) noexcept { calls_[machine] = Calls::after_start; }
    [[nodiscard]] bool is_excused(Id id) const noexcept {
        return machine_of(id) == 0 || calls_[machine_of(id)] == Calls::after_start;
    }
    /// All calls have taken effect.
    void settle() noexcept { calls_ = {}; }

    /// Nothing that `machine` runs now may wake again. Returns what `uncancel` needs.
    Id cancel(Id machine) noexcept { return std::exchange(cancelled_up_to_[machine], last_); }
    void uncancel(Id machine, Id mark) noexcept { cancelled_up_to_[machine] = mark; }

    [[nodiscard]] Origin child_of(Id id) const noexcept { return {machine_of(id), id, 0}; }

    [[nodiscard]] Origin successor_of(Id id) const noexcept {
        return {machine_of(id), runs_[state_of(id)].parent, state_of(id)};
    }

    /// For an `exit_to`.
    [[nodiscard]] Origin successor_of_parent(Id id) const noexcept {
        const Id parent = runs_[state_of(id)].parent;
        return successor_of(parent ? parent : id);
    }

    [[nodiscard]] Id machine_of(Id id) const noexcept { return runs_[id].machine; }
    [[nodiscard]] int children_of(Id id) const noexcept { return runs_[id].children; }
    [[nodiscard]] int entered() const noexcept { return last_; }
    [[nodiscard]] int alive() const noexcept { return alive_; }
    [[nodiscard]] int states_alive() const noexcept { return states_alive_; }

    static constexpr std::size_t most_machines = 256;

private:
    enum class Calls : std::uint8_t { none, start, after_start };

    struct Run {
        Id machine;
        Id parent;
        Id state;
        std::int16_t children;
        bool alive;
    };

    [[nodiscard]] Id state_of(Id id) const noexcept { return runs_[id].state; }

    [[nodiscard]] bool is_cancelled(Id id) const noexcept {
        return !is_excused(id) && id <= cancelled_up_to_[machine_of(id)];
    }

    Verdict* verdict_;
    std::array<Run, 1024> runs_{};
    std::array<Id, most_machines> cancelled_up_to_{};
    std::array<Calls, most_machines> calls_{};
    Id last_ = 0;
    int alive_ = 0;
    int states_alive_ = 0;
};

} // namespace random_programs
