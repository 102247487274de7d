#include "world.hpp"

#include <costate/inspect.hpp>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <new>
#include <string_view>
#include <vector>

namespace random_programs {

using namespace costate;
using namespace std::chrono_literals;

const bool traced = std::getenv("COSTATE_RANDOM_TRACE") != nullptr;

World::World(Outside& outside, std::uint64_t seed, const Rules& program_rules)
    : rules(program_rules), random(seed), ledger(outside.verdict), outside_(&outside),
      fuel_(rules.fuel), calm_(2 << random.below(5)) {
    for (auto& signal : signals)
        signal.emplace(*scheduler());
    input.emplace(*scheduler());
    roster.emplace(*scheduler());
}

void World::note(const char* what, std::int64_t value) noexcept {
    if (scheduler()) {
        expect(scheduler()->now() >= now_, "time never goes back");
        now_ = scheduler()->now();
    }
    for (const char letter : std::string_view{what})
        digest_ = digest_ * 31 + static_cast<unsigned char>(letter);
    for (const std::int64_t number : {value, static_cast<std::int64_t>(now_.count())})
        digest_ = Random{digest_ ^ static_cast<std::uint64_t>(number)}.next();

    if (traced) {
        std::fprintf(stderr, "%12lld ns  %s %lld%s\n", static_cast<long long>(now_.count()), what,
                     static_cast<long long>(value), outside_->verdict.broken ? "  BROKEN" : "");
    }
}

void World::wake(Id id, const char* what, std::int64_t value) {
    ledger.wake(id);
    const std::uint64_t machine_id = machine_ids_[ledger.machine_of(id)];
    for (const Machine& machine : machines) {
        expect(machine.id() != machine_id || !machine.paused() || ledger.is_excused(id),
               "nothing runs while it is paused");
    }
    note(what, value * 10'000 + id);
    maybe_meddle();
    if (random.one_in(8 * calm_) && spend()) {
        note("throw");
        throw Mishap{};
    }
}

void World::observe(const Transition& transition) noexcept {
    expect(!transition.from.empty() || !transition.to.empty(), "a notice names a state");
    expect(!scheduler() || transition.at == scheduler()->now(), "a notice has the time");
    if (transition.from == "wander")
        expect(--noticed_ >= ledger.states_alive(), "an exit is noticed once, and afterwards");
    if (transition.to == "wander")
        ++noticed_;
    note(transition.to.empty() ? "noticed the end in" : "noticed an entry in",
         static_cast<std::int64_t>(transition.id));
}

void World::note_exception() noexcept {
    try {
        throw;
    } catch (const Mishap&) {
        note("caught a mishap");
    } catch (const std::bad_alloc&) {
        note("caught bad_alloc");
    } catch (const Error& error) {
        expect(std::string_view{error.what()}.starts_with("costate: "), "an error has a message");
        note("caught an error");
    } catch (...) {
        expect(false, "only mishaps, errors and bad_alloc are thrown");
    }
}

void World::maybe_meddle() noexcept {
    while (fuel_ > 0 && random.one_in(calm_))
        meddle();
}

void World::meddle() noexcept {
    if (!spend())
        return;
    ++nested_calls_;
    try {
        const int kind = random.below(11);
        if (kind < 4)
            command(random.pick(machines));
        else if (kind < 8)
            feed();
        else if (kind < 10)
            rearrange();
        else
            change_roster();
    } catch (...) {
        note_exception();
    }
    --nested_calls_;
}

Id World::id_of(const Machine& machine) const noexcept {
    const auto found = std::ranges::find(machine_ids_, machine.id());
    return static_cast<Id>(found - machine_ids_.begin());
}

/// Makes a call after which nothing that `machine` now runs may wake, unless the call throws.
template <class Call>
void World::cancelling(const Machine& machine, Call call) {
    const Id id = id_of(machine);
    const Id mark = ledger.cancel(id);
    try {
        call();
    } catch (...) {
        ledger.uncancel(id, mark);
        throw;
    }
}

void World::spawn() {
    if (!scheduler() || last_machine_ + 1U == machine_ids_.size())
        return;
    const Origin origin{++last_machine_};
    note("spawn", origin.machine);
    Machine machine = rules.rewindable || random.one_in(2)
                          ? scheduler()->spawn("named", wander, *this, Origin{origin})
                          : scheduler()->spawn(wander(*this, origin));
    machine_ids_[origin.machine] = machine.id();
    Machine& place = random.pick(machines);
    cancelling(place, [&] { place = std::move(machine); });
}

void World::command(Machine& machine) {
    const Origin origin{id_of(machine)};
    const bool in_arena = rules.rewindable || random.one_in(2);
    const auto say = [&](const char* what) { note(what, origin.machine); };
    if (machine.id() == 0 && !random.one_in(8))
        return spawn();
    const int kind = random.below(14);
    ledger.note_call(origin.machine, kind < 5);
    switch (kind) {
    case 0:
    case 1:
    case 2:
        say("go");
        return cancelling(machine, [&] {
            in_arena ? machine.go(wander, *this, Origin{origin})
                     : machine.go(wander(*this, origin));
        });
    case 3:
    case 4:
        say("push");
        return in_arena ? machine.push(wander, *this, Origin{origin})
                        : machine.push(wander(*this, origin));
    case 5:
        say("stop");
        return cancelling(machine, [&] { machine.stop(); });
    case 6:
        say("pause");
        return machine.pause();
    case 7:
    case 8:
    case 9:
        say("resume");
        return machine.resume();
    case 10: {
        say("hold");
        // A machine that is held in its turn at a signal finishes that turn first.
        if (outside_->ticking)
            ledger.excuse(origin.machine);
        Hold hold = machine.hold();
        random.pick(holds_) = std::move(hold);
        return;
    }
    case 11:
    case 12:
        say("end a hold");
        random.pick(holds_) = {};
        return;
    default:
        // Thirds put deadlines inside the slack of a tick's end, where a split may show.
        const std::array speeds{0.0, 0.5, 1.0, 1.0, 2.0, rules.splittable ? 2.0 : 3.0};
        say("set_speed");
        return machine.set_speed(random.pick(speeds));
    }
}

void World::feed() {
    const int kind = random.below(rules.splittable ? 4 : 13);
    const int value = random.below(3);
    const auto key = static_cast<Key>(value);
    note("feed", kind * 10 + value);
    if (kind < 4) {
        if (auto& signal = random.pick(signals))
            signal->send(value);
    } else if (kind < 6 || !input) {
        random.pick(flags) = value > 0;
    } else if (kind < 9) {
        input->release(key);
        input->press(key);
    } else if (kind == 9) {
        input->set(key, static_cast<float>(random.below(5)) / 5);
    } else if (kind == 10) {
        note("took", input->take(key, random.milliseconds(20)));
    } else if (kind == 11) {
        value == 0 ? input->suspend() : input->resume();
    } else {
        value == 0 ? input->clear() : input->release_all();
    }
}

void World::rearrange() {
    if (!scheduler())
        return destroy_one();
    const int kind = rules.favours_resumables && random.one_in(2) ? 8 : random.below(16);
    note("rearrange", kind);
    if (kind < 3) {
        spawn();
    } else if (kind < 6) {
        destroy_one();
    } else if (kind == 6) {
        random.pick(machines).detach();
    } else if (kind == 7) {
        Machine& from = random.pick(machines);
        if (Machine& to = random.pick(machines); &to != &from)
            cancelling(to, [&] { to = std::move(from); });
    } else if (kind < 10) {
        const auto make = [this] {
            Resumable made{wander(*this, {})};
            replace_resumable(std::move(made));
        };
        // What is deferred runs with the arena at hand, even if it is asked for from outside.
        rules.rewindable ? scheduler()->defer(make) : make();
    } else if (kind == 10) {
        replace<Signal<int>>(random.pick(signals), Signal<int>{*scheduler()});
    } else if (kind == 11) {
        replace<Input<Key>>(input, Input<Key>{*scheduler()});
    } else if (kind < 14 && !rules.splittable) {
        scheduler()->defer([this] { meddle(); });
    } else if (kind == 14) {
        note("rows", static_cast<std::int64_t>(inspect(random.pick(machines)).tree.size()));
    } else if (random.one_in(3)) {
        spawn_crowd();
    } else if (rules.may_destroy_scheduler && !outside_->ticking) {
        destroy_scheduler();
    }
}

void World::replace_resumable(std::optional<Resumable> next) noexcept {
    // That runs the machine which awaits it, even that of a member which is yet to be destroyed.
    for (Id machine = 1; machine <= last_machine_; ++machine) {
        if (is_erased_[machine])
            ledger.excuse(machine);
    }
    replace(random.pick(resumables), std::move(next));
}

void World::spawn_crowd() {
    for (int number = 0; number < 70 && scheduler(); ++number)
        scheduler()->spawn(extra, *this, int{number}).detach();
}

void World::change_roster() {
    if (!roster)
        return;
    costate::Id& id = random.pick(members_);
    if (const Member* old = roster->find(id)) {
        note("erase", id_of(old->machine));
        // A member that runs inside another machine's call cannot be destroyed before it waits.
        if (nested_calls_ > 1)
            ledger.excuse(id_of(old->machine));
        const costate::Id erased = id;
        is_erased_[id_of(old->machine)] = true;
        cancelling(old->machine, [&] { roster->erase(erased); });
        expect(!roster->find(erased), "an erased member is absent at once");
    } else if (scheduler() && last_machine_ + 1U < machine_ids_.size()) {
        Member& added = roster->add();
        id = roster->id_of(added);
        const Origin origin{++last_machine_};
        note("add", origin.machine);
        is_member[origin.machine] = true;
        machine_ids_[origin.machine] = added.machine.id();
        added.machine.go(member::wander, *this, added, Origin{origin});
    }
}

void World::destroy_one() noexcept {
    const int kind = random.below(8);
    note("destroy", kind);
    if (kind < 3) {
        Machine& machine = random.pick(machines);
        cancelling(machine, [&] { machine = {}; });
    } else if (kind < 6) {
        replace_resumable(std::nullopt);
    } else if (kind == 6) {
        replace(random.pick(signals));
    } else {
        replace(input);
    }
}

void World::destroy_scheduler() noexcept {
    note("destroy the scheduler");
    // A child that ends after its scheduler has no observers left to tell.
    if (scheduler())
        notices_complete_ =
            std::ranges::none_of(resumables, [](auto& each) { return each.has_value(); });
    outside_->scheduler.reset();
}

void World::check_at_rest() {
    ledger.settle();
    const auto is_there = [this](costate::Id id) { return roster->find(id) != nullptr; };
    expect(std::ranges::count_if(members_, is_there) == std::ranges::distance(*roster) &&
               std::ranges::distance(*roster) == std::ssize(*roster),
           "a roster has the members that were added and not erased");
    if (traced && scheduler())
        dump(*scheduler());
    expect(noticed_ >= ledger.states_alive(), "each entry is noticed");
    for (const Machine& machine : machines) {
        expect(machine.running() == !machine.state().empty(), "a running machine has a state");
        expect(machine.running() == machine.is_in("wander"), "a running machine is in its state");
        expect(scheduler() || !machine.running(), "no machine outlives its scheduler");
        expect(machine.time_in_state() >= 0s, "no state began in the future");
        if (!machine.running() || machine.paused() || machine.speed() == 0)
            continue;
        const std::vector<Activity> tree = inspect(machine).tree;
        for (auto row = tree.begin(); row != tree.end() && !row->frozen; ++row) {
            const bool is_leaf = row + 1 == tree.end() || row[1].depth <= row->depth;
            const bool is_plain_wait =
                row->kind == Activity::Kind::wait && row->name != "race" && row->name != "all";
            expect(is_plain_wait || !is_leaf, "whatever has not ended waits for something");
            expect(row->left != 0s, "no timer is overdue");
        }
    }
}

void World::close() noexcept {
    for (int count = random.below(12); count > 0; --count)
        destroy_one();
    for (auto& resumable : resumables) {
        if (!random.one_in(4))
            replace(resumable);
    }
    if (random.one_in(2))
        replace(roster);
    destroy_scheduler();
    for (int count = random.below(4); count > 0; --count)
        meddle();
    drain_fuel();
    for (auto& resumable : resumables)
        replace(resumable);
    expect(ledger.alive() == 0, "every state and task that was entered exits");
    expect(noticed_ == 0 || !notices_complete_, "each entry that was noticed has its exit noticed");
}

} // namespace random_programs
