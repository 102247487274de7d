#pragma once

// A random program that can be saved. It is not written down beforehand: each state draws its next
// move from the game's generator, so two plays agree only if all their code ran in one order.
// Its states read and change the world as they please, and only `with_marks` has any marks.
// No value that a damaged save can change makes its code loop or index out of range.

#include "random_programs/random.hpp"

#include <costate/costate.hpp>
#include <costate/guards.hpp>
#include <costate/inspect.hpp>
#include <costate/rewind.hpp>
#include <costate/roster.hpp>
#include <costate/saves.hpp>
#include <costate/sync.hpp>
#include <costate/time_group.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <memory_resource>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace random_game {

using namespace costate;
using namespace std::chrono_literals;
using Json = nlohmann::json;
using Word = std::uint64_t;
using random_programs::Random;

enum class Key : std::uint8_t { a, b, c };

struct Mishap {};

struct Spot {
    unsigned x = 0;
    bool is_far = false;
};

inline void to_json(Json& json, const Spot& spot) {
    json = {{"x", spot.x}, {"is_far", spot.is_far}};
}

// The JSON library would cast any number, even one that does not fit.
inline void from_json(const Json& json, Spot& spot) {
    spot = {json.at("x").is_number_integer() ? json.at("x").get<unsigned>() : 0,
            json.at("is_far").get<bool>()};
}

struct Game;

/// A member that is only data.
struct Item {
    void fields(auto& f) { f("worth", worth); }

    unsigned worth = 1;
};

/// A member with a machine, objects and members of its own.
struct Unit {
    explicit Unit(Game& game);

    void fields(auto& f) {
        f("hp", hp);
        f("spot", spot);
        f("target", target);
        f("items", items);
        f("mood", mood);
        f("hurt", hurt);
        f("brain", brain);
    }

    unsigned hp = 5;
    Spot spot;
    Id target;
    Roster<Item> items;
    Property<unsigned> mood;
    Signal<unsigned> hurt;
    Machine brain;
};

inline State wander(Game& game, unsigned depth);

/// The addresses of the locals that a state has lent to another machine's.
using Lent = std::array<const void*, 6>;

/// Keeps nothing on the heap, so that it can be rewound.
struct Game {
    Game(Scheduler& scheduler, std::pmr::memory_resource* memory)
        : route({1, 2, 3}, memory), clock(scheduler) {}
    Game(const Game&) = delete;
    Game& operator=(const Game&) = delete;
    ~Game() {
        fuel = 0;
        for (Machine& machine : machines)
            machine = {};
        units.clear();
    }

    void fields(auto& f) {
        f("dice", dice);
        f("digest", digest);
        f("fuel", fuel);
        f("calm", calm);
        f("has_marks", has_marks);
        f("flags", flags);
        f("tally", tally);
        f("guards", guards);
        f("route", route);
        f("input", input);
        f("bell", bell);
        f("seen", seen);
        f("letters", letters);
        f("knocks", knocks);
        f("tokens", tokens);
        f("level", level);
        f("outer", outer);
        f("inner", inner);
        f("watch", watch);
        f("permit", permit);
        for (std::size_t index = 0; index < 2; ++index) {
            f(std::array{"hold0", "hold1"}[index], holds[index]);
            f(std::array{"body0", "body1"}[index], bodies[index]);
        }
        for (std::size_t index = 0; index < machines.size(); ++index)
            f(std::array{"a", "b", "c", "d"}[index], machines[index]);
        f("units", units);
    }

    void note(const char* what, Word value = 0) noexcept {
        static const bool traced = std::getenv("COSTATE_RANDOM_TRACE") != nullptr;
        const auto now = static_cast<Word>(clock.now().count());
        digest = Random{digest * 31 + Word{static_cast<unsigned char>(*what)}}.next();
        digest = Random{digest ^ value}.next() + now;
        if (traced && !replaying())
            fmt::print(stderr, "{:12} ns  {} {}\n", now, what, value);
    }

    Random roll() noexcept { return Random{dice = Random{dice}.next()}; }
    unsigned draw(unsigned bound) noexcept { return static_cast<unsigned>(roll().next() % bound); }

    /// A seed for one move. It is zero if there is to be none.
    Word spend(unsigned odds = 1) noexcept {
        if (fuel == 0 || draw(std::max(odds, 1U)) != 0)
            return 0;
        --fuel;
        return draw(1'000'000) + 1;
    }

    /// Null for some draws, and if there is none.
    Unit* any_unit() {
        unsigned place = draw(4);
        for (Unit& unit : units) {
            if (place-- == 0)
                return &unit;
        }
        return nullptr;
    }

    /// May make a random call into the library. Returns what that has answered.
    Word meddle(unsigned odds) noexcept {
        try {
            const Word seed = spend(odds);
            Random random{seed};
            const int kind = seed == 0 ? -1 : random.below(16);
            return kind < 0    ? 0
                   : kind < 4  ? command(random.pick(machines), random)
                   : kind < 8  ? feed(random)
                   : kind < 10 ? rearrange(random)
                   : kind < 12 ? ask(random)
                               : populate(random);
        } catch (const std::exception&) {
            return 0;
        }
    }

    /// The library has resumed or called a state's code.
    Word wake(const char* what, Word value = 0) noexcept {
        note(what, value);
        return meddle(calm);
    }

    Word command(Machine& machine, Random& random);
    Word feed(Random& random);
    Word rearrange(Random& random);
    Word ask(Random& random);
    Word populate(Random& random);
    Resumable make_resumable() { return Resumable{wander(*this, 1)}; }

    Word dice = 0;
    Word digest = 0;
    /// How many more states, tasks and calls this tick may have.
    std::uint8_t fuel = 0;
    /// The odds against a call from inside.
    std::uint8_t calm = 1;
    bool has_marks = false;
    std::array<bool, 3> flags{};
    Word tally = 0;
    /// How many guards are on.
    unsigned guards = 0;
    std::pmr::vector<unsigned> route;
    std::array<Lent, 256> loans{};

    Scheduler& clock;
    Input<Key> input{clock};
    Signal<> bell{clock};
    Signal<Spot> seen{clock, "seen"};
    Mailbox<unsigned> letters{clock};
    Mailbox<> knocks{clock};
    Semaphore tokens{clock, 2};
    Property<unsigned> level{clock, 0U};
    TimeGroup outer{clock};
    TimeGroup inner{clock, outer};
    Stopwatch watch;
    Permit permit;
    std::array<Hold, 2> holds;
    std::array<Machine, 4> machines;
    std::array<Resumable, 2> bodies{make_resumable(), make_resumable()};
    Roster<Unit> units{clock, *this};
};

inline Unit::Unit(Game& game) : items(game.clock), mood(game.clock, 0U), hurt(game.clock) {}

inline Word thousandths(double amount) {
    return amount >= 0 && amount < 1e9 ? static_cast<Word>(amount * 1000) : 0;
}

/// The first local of every state and task. It carries the answers of its calls over its waits.
class Scope {
public:
    explicit Scope(Game& game) : memory(game.spend()), game_(game) {}
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope() { game_.wake("exit", memory); }

    void wake(const char* what, Word value = 0) {
        memory = memory * 31 + value;
        memory += game_.wake(what, memory);
    }

    Word memory;

private:
    Game& game_;
};

inline Task<unsigned> act(Game& game, unsigned depth);

inline State wander_with(Game& game, unsigned depth, unsigned result) {
    game.note("passed on", result);
    return wander(game, depth);
}

inline State carry(Game& game, const Spot& spot, std::optional<Duration> length, std::string words,
                   [[maybe_unused]] Hold hold, Stopwatch since, State next, Permit permit) {
    Scope scope{game};
    co_await length.value_or(5ms);
    scope.wake("carried", spot.x + words.size() + (permit ? 1 : 0));
    scope.wake("since", static_cast<Word>(since.elapsed().count()));
    co_yield std::move(next);
}

inline Task<unsigned> wait_for_time(Game& game) {
    Scope scope{game};
    const Duration length = game.draw(40) * 1ms;
    const unsigned kind = game.draw(10);
    const auto holds = [&game, kind] {
        game.wake("predicate");
        return game.flags[kind % 3];
    };
    const auto count = [&game](float amount) {
        game.wake("called", ++game.tally + thousandths(amount));
    };
    if (kind == 0) {
        co_await length;
    } else if (kind == 1) {
        const Stopwatch watch = co_await stopwatch();
        game.watch = watch;
        co_await length;
        scope.wake("watch", static_cast<Word>(watch.elapsed().count()));
    } else if (kind == 2) {
        co_await next_frame();
        co_await frames(game.draw(3));
    } else if (kind == 3) {
        for (unsigned laps = game.draw(6); laps > 0; --laps) {
            const float dt = co_await next_update();
            scope.wake("next_update", thousandths(dt));
        }
    } else if (kind == 4) {
        co_await until(holds);
    } else if (kind == 5) {
        co_await race(until("flag", holds), each_frame("count", count));
    } else if (kind == 6) {
        co_await within(length, each_frame(count));
    } else if (kind == 7) {
        co_await over(length, count);
    } else if (kind == 8) {
        co_await all(over("tween", length, count), 10ms);
    } else {
        co_await within(60ms, game.machines[game.draw(4)].finished());
    }
    scope.wake("waited", game.tally);
    co_return kind;
}

inline Task<unsigned> wait_for_others(Game& game) {
    Scope scope{game};
    const unsigned kind = game.draw(9);
    unsigned got = 0;
    if (kind == 0) {
        co_await game.bell;
    } else if (kind == 1) {
        const Spot spot = co_await game.seen.when([&game](const Spot& offered) {
            game.wake("filter", offered.x);
            return offered.is_far;
        });
        got = spot.x;
    } else if (kind == 2) {
        got = co_await game.letters;
    } else if (kind == 3) {
        const auto both = co_await all(game.knocks, game.letters, game.tokens.acquire());
        got = std::get<1>(both);
    } else if (kind == 4) {
        got = co_await game.level.until([](unsigned level) { return level > 1; });
    } else if (kind == 5) {
        co_await game.level.until_equal(game.draw(3));
    } else if (kind == 6) {
        const Permit permit = co_await game.tokens.acquire();
        scope.wake("acquired");
        co_await 15ms;
    } else if (kind == 7) {
        const Permit permit = game.tokens.try_acquire();
        co_await 15ms;
        got = permit ? 1 : 0;
    } else {
        const Hold hold = game.draw(2) ? game.inner.hold() : game.machines[game.draw(4)].hold();
        co_await 15ms;
    }
    scope.wake("got", got);
    co_await next_frame();
    co_return got;
}

inline Task<unsigned> wait_for_input(Game& game) {
    Scope scope{game};
    const auto key = static_cast<Key>(game.draw(3));
    const unsigned kind = game.draw(8);
    const auto wanted = [&game] {
        game.wake("input filter");
        return game.draw(2) == 0;
    };
    if (kind == 0)
        co_await game.input.pressed(key);
    else if (kind == 1)
        co_await game.input.pressed(key, 15ms).when(wanted);
    else if (kind == 2)
        co_await game.input.released(key);
    else if (kind == 3)
        co_await game.input.until_down(key);
    else if (kind == 4)
        co_await game.input.until_up(key);
    else if (kind == 5)
        co_await game.input.chord({Key::a, key}, 60ms).when(wanted);
    else if (kind == 6)
        co_await game.input.sequence({key, Key::b}, 90ms, 30ms);
    else
        co_await race(20ms, game.input.mute());
    scope.wake("input", kind);
    co_return kind;
}

inline Task<unsigned> combine(Game& game, unsigned depth) {
    Scope scope{game};
    const Duration length = game.draw(70) * 1ms;
    const unsigned kind = game.draw(9);
    Word got = 0;
    if (kind == 0) {
        const auto first = co_await race(act(game, depth), wander(game, depth), length);
        got = first.index();
    } else if (kind == 1) {
        const auto both = co_await all(act(game, depth), act(game, depth));
        got = std::get<0>(both) * 100 + std::get<1>(both);
    } else if (kind == 2) {
        const std::optional<unsigned> result = co_await within(length, act(game, depth));
        got = result.value_or(99);
    } else if (kind == 3) {
        co_await race(wander(game, depth), on(act(game, depth), wander(game, depth)));
    } else if (kind == 4) {
        co_await race(on(act(game, depth), wander_with, game, unsigned{depth}),
                      all(length, race(act(game, depth), never())));
    } else if (kind == 5) {
        co_await all(act(game, depth), on(length, exit_to(wander(game, depth))));
    } else if (kind == 6) {
        const Stopwatch since = game.watch;
        Hold hold = game.draw(4) ? Hold{} : game.inner.hold();
        co_await on(game.tokens.acquire(), carry, game, Spot{7, true}, std::optional{length},
                    std::string{"words"}, std::move(hold), Stopwatch{since}, wander(game, depth));
    } else if (kind == 7) {
        std::vector<State> states(1 + game.draw(3));
        for (State& state : states)
            state = wander(game, depth);
        got = co_await race(std::move(states));
    } else {
        std::vector<Task<unsigned>> tasks(game.draw(4));
        for (Task<unsigned>& task : tasks)
            task = act(game, depth);
        {
            const std::vector<unsigned> results = co_await all(std::move(tasks));
            for (const unsigned result : results)
                got = got * 31 + result;
        }
    }
    scope.wake("combined", got);
    co_await frames(game.draw(2));
    co_return kind;
}

inline Task<unsigned> interrupt(Game& game, unsigned depth) {
    Scope scope{game};
    Resumable own{wander(game, depth)};
    for (unsigned laps = 1 + game.draw(3); laps > 0; --laps) {
        Resumable& body = game.draw(2) ? game.bodies[game.draw(2)] : own;
        if (game.draw(2))
            co_await race(body, act(game, depth));
        else
            co_await within(game.draw(30) * 1ms, body);
        scope.wake("interrupted");
    }
    co_return 0;
}

/// Uses the locals of another machine's state.
inline State serve(Game& game, Property<Word>& total, Mailbox<unsigned>& orders, Signal<>& done,
                   Property<unsigned>& mood, Semaphore& turns, Resumable& body) {
    // A damaged save can lend the locals of a state that ends first.
    const Lent lent{&total, &orders, &done, &mood, &turns, &body};
    const auto has_ended = [&game, &lent] { return std::ranges::count(game.loans, lent) == 0; };
    if (has_ended())
        co_return;
    const unsigned order = co_await orders;
    if (has_ended())
        co_return;
    const Permit turn = co_await turns.acquire();
    if (has_ended())
        co_return;
    co_await within(20ms, body);
    if (has_ended())
        co_return;
    total.set(total.get() + order);
    mood.set(mood.get() + 1);
    done.send();
    co_await wait_for_time(game);
}

inline Task<unsigned> employ(Game& game, unsigned depth) {
    Scope scope{game};
    Property<Word> total{game.clock, 0U};
    Mailbox<unsigned> orders{game.clock};
    Signal<> done{game.clock};
    Property<unsigned> mood{game.clock, 0U};
    Semaphore turns{game.clock, 1};
    TimeGroup group{game.clock, game.outer};
    Resumable body{wander(game, depth)};
    const Lent lent{&total, &orders, &done, &mood, &turns, &body};
    const auto replace_loan = [&game](const Lent& old, const Lent& next) {
        if (const auto place = std::ranges::find(game.loans, old); place != game.loans.end())
            *place = next;
    };
    replace_loan({}, lent);
    const auto end_loan = on_exit([&] { replace_loan(lent, {}); });
    Machine servant = game.clock.spawn(serve, game, total, orders, done, mood, turns, body);
    Machine latest;
    group.add(servant);
    for (unsigned laps = 1 + game.draw(4); laps > 0; --laps) {
        Random random{game.spend()};
        if (random.one_in(2))
            orders.send(static_cast<unsigned>(random.below(9)));
        else if (random.one_in(2))
            latest = game.clock.spawn("hired", wander, game, unsigned{depth});
        else if (random.one_in(2))
            group.set_speed(random.below(3));
        else
            servant.push(wander, game, unsigned{depth});
        const auto first = co_await race(done, mood.until([](unsigned now) { return now > 0; }),
                                         game.draw(40) * 1ms);
        scope.wake("employed", total.get() + first.index() + orders.size() + latest.id());
    }
    co_return 0;
}

inline Task<unsigned> guard(Game& game, unsigned depth) {
    Scope scope{game};
    const auto active = while_active([&game] { game.wake("on", ++game.guards); },
                                     [&game] { game.wake("off", --game.guards); });
    const auto cancelled = on_cancel([&game] { game.wake("cancelled"); });
    const unsigned result = co_await act(game, depth);
    co_return result;
}

inline Task<unsigned> nest(Game& game, unsigned depth) {
    Scope scope{game};
    const unsigned kind = game.draw(8);
    if (kind < 2)
        co_yield wander(game, depth);
    co_await wander(game, depth);
    scope.wake("child finished");
    if (kind == 2)
        throw Mishap{};
    co_return 0;
}

/// Holds on to members and to a container of the game's over its waits.
inline Task<unsigned> visit(Game& game) {
    Scope scope{game};
    const unsigned kind = game.draw(5);
    Unit* unit = game.any_unit();
    const Id id = unit ? game.units.id_of(*unit) : Id{};
    if (kind == 0) {
        for (Unit& each : game.units) {
            scope.wake("met", ++each.hp + each.items.size());
            co_await 7ms;
        }
    } else if (kind == 1) {
        for (const unsigned stop : game.route) {
            co_await (stop % 20 * 1ms);
            scope.wake("stop", stop);
        }
    } else if (!unit) {
        co_await until([&game] { return !game.units.empty(); });
    } else if (kind == 2) {
        const std::optional<unsigned> harm = co_await within(50ms, unit->hurt);
        scope.wake("saw", harm.value_or(9));
    } else if (kind == 3) {
        co_await within(40ms, unit->mood.until_equal(1U));
    } else {
        const unsigned hp = unit->hp;
        co_await (hp % 30 * 3ms);
        scope.wake("was", hp);
    }
    if (unit && game.units.find(id))
        scope.wake("still there", unit->hp += unit->spot.x);
    co_await frames(game.draw(3));
    co_return kind;
}

/// Its locals repeat, so it forgets its laps.
inline State patrol(Game& game, Unit& self) {
    for (;;) {
        if (self.spot.is_far)
            co_await 20ms;
        else
            co_await within(25ms, self.hurt);
        game.wake("patrolled", ++self.spot.x);
        if (Unit* target = game.units.find(self.target))
            target->hurt.send(--target->hp % 4);
    }
}

inline State live(Game& game, Unit& self) {
    Scope scope{game};
    const unsigned hp = self.hp;
    if (hp % 3 == 0) {
        co_await act(game, 2);
    } else if (hp % 3 == 1) {
        const auto first = co_await race(self.hurt, 30ms);
        scope.wake("alert", first.index());
    } else {
        co_await over(20ms, [&self](float) { ++self.spot.x; });
    }
    scope.wake("lived", hp + self.spot.x);
    if (self.items.size() < 2) {
        self.items.add().worth = hp;
    } else {
        scope.wake("spent", self.items.begin()->worth);
        self.items.erase(*self.items.begin());
    }
    if (const Unit* other = game.any_unit())
        self.target = game.units.id_of(*other);
    self.spot.is_far = game.flags[0];
    co_await (--self.hp % 4 * 10ms + 1ms);
    if (self.hp == 0)
        game.units.erase(self);
    else if (game.draw(5) == 0)
        co_yield patrol(game, self);
    else
        co_yield live(game, self);
}

/// It puts `Saved` locals and checkpoints in the saves that are to be damaged.
inline Task<unsigned> with_marks(Game& game) {
    Saved<Word> calls = [&game] { return game.wake("marked"); };
    Saved<Machine> helper;
    for (Saved laps = game.draw(6); *laps % 6 > 0; --*laps) {
        checkpoint();
        if (game.spend(2) != 0)
            helper = game.clock.spawn(wander, game, 3U);
        co_await over(20ms, [&calls](float) { ++*calls; });
        game.wake("lap", *calls + helper->id());
    }
    co_return 0;
}

inline Task<unsigned> rest(Duration length) {
    co_await length;
    co_return 0;
}

inline Task<unsigned> act(Game& game, unsigned depth) {
    const Word seed = game.spend();
    if (seed == 0)
        return rest(12ms);
    // clang-format off
    switch (Random{seed}.below(depth < 4 ? 19 : 10)) {
    case 0: case 1: case 2: return visit(game);
    case 3: return game.has_marks ? with_marks(game) : wait_for_time(game);
    case 4: case 5: return wait_for_time(game);
    case 6: case 7: case 8: return wait_for_others(game);
    case 9: return wait_for_input(game);
    case 10: case 11: case 12: return combine(game, depth + 1);
    case 13: case 14: return interrupt(game, depth + 1);
    case 15: return employ(game, depth + 1);
    case 16: return guard(game, depth + 1);
    default: return nest(game, depth + 1);
    }
    // clang-format on
}

inline State wander(Game& game, unsigned depth) {
    Scope scope{game};
    scope.wake("enter");
    const unsigned kind = scope.memory == 0 ? 1 : game.draw(8);
    for (unsigned acts = kind > 1 ? 1 + game.draw(2) : kind; acts > 0; --acts) {
        const unsigned result = co_await act(game, depth);
        scope.wake("acted", result);
    }
    if (kind == 2)
        co_yield exit_to(wander(game, depth));
    if (kind > 3)
        co_yield wander(game, depth);
}

inline Word Game::command(Machine& machine, Random& random) {
    const int kind = machine.id() == 0 ? 0 : random.below(16);
    note("command", static_cast<Word>(kind));
    // clang-format off
    switch (kind) {
    case 0: machine = clock.spawn("named", wander, *this, 0U); break;
    case 1: case 2: case 3: machine.go(wander, *this, 0U); break;
    case 4: case 5: machine.push(wander, *this, 0U); break;
    case 6: machine.stop(); break;
    case 7: machine.pause(); break;
    case 8: case 9: case 10: machine.resume(); break;
    case 11: random.pick(holds) = machine.hold(); break;
    case 12: machine.set_speed(random.below(7) / 3.0); break;
    case 13: (random.one_in(2) ? inner : outer).add(machine); break;
    case 14: inner.remove(machine); break;
    default: static_cast<void>(machine.fast_forward(30ms));
    }
    // clang-format on
    return 0;
}

inline Word Game::feed(Random& random) {
    const int kind = random.below(14);
    const auto value = static_cast<unsigned>(random.below(3));
    const auto key = static_cast<Key>(value);
    note("feed", static_cast<Word>(kind));
    // clang-format off
    switch (kind) {
    case 0: bell.send(); break;
    case 1: seen.send({value, value > 0}); break;
    case 2: case 3: letters.send(value); break;
    case 4: knocks.send(); break;
    case 5: level.set(value); break;
    case 6: case 7: random.pick(flags) = value > 0; break;
    case 8: case 9: case 10: input.release(key); input.press(key); break;
    case 11: input.set(key, static_cast<float>(random.below(5)) / 5); break;
    case 12: value == 0 ? input.suspend() : input.resume(); break;
    default: value == 0 ? input.clear() : value == 1 ? input.release_all() : letters.clear();
    }
    // clang-format on
    return 0;
}

inline Word Game::rearrange(Random& random) {
    const int kind = random.below(16);
    TimeGroup& group = random.one_in(2) ? inner : outer;
    Machine& machine = random.pick(machines);
    Resumable& body = random.pick(bodies);
    note("rearrange", static_cast<Word>(kind));
    // clang-format off
    switch (kind) {
    case 0: clock.spawn(wander, *this, 2U).detach(); break;
    case 1: machine.detach(); break;
    case 2: machine = std::move(random.pick(machines)); break;
    case 3: machine = {}; break;
    case 4: clock.defer([this, &body] { body = make_resumable(); }); break;
    case 5: clock.defer([this] { meddle(1); }); break;
    case 6: group.set_speed(random.below(5) / 2.0); break;
    case 7: group.pause(); break;
    case 8: case 9: case 10: inner.resume(); outer.resume(); break;
    case 11: random.pick(holds) = group.hold(); break;
    case 12: permit = tokens.try_acquire(); break;
    case 13: permit = {}; break;
    default: holds = {};
    }
    // clang-format on
    return 0;
}

inline Word Game::ask(Random& random) {
    const Machine& machine = random.pick(machines);
    const auto key = static_cast<Key>(random.below(3));
    // clang-format off
    switch (random.below(16)) {
    case 0: return machine.id();
    case 1: return machine.running();
    case 2: return machine.state().size() + machine.name().size();
    case 3: return static_cast<Word>(machine.time_in_state().count());
    case 4: return machine.is_in("carry");
    case 5: return machine.paused() ? 1 : inner.paused() ? 2 : 0;
    case 6: return thousandths(machine.speed()) + thousandths(outer.speed());
    case 7: return static_cast<Word>(watch.elapsed().count());
    case 8: return input.take(key, 20ms);
    case 9: return input.down(key) ? 1 : input.suspended() ? 2 : 0;
    case 10: return thousandths(input.value(key));
    case 11: return letters.try_take().value_or(9);
    case 12: return knocks.try_take();
    case 13: return letters.size() + tokens.available();
    case 14: return level.get();
    default: return static_cast<Word>(clock.now().count());
    }
    // clang-format on
}

inline Word Game::populate(Random& random) {
    Unit* unit = any_unit();
    const int kind = !unit ? 0 : unit->brain.id() == 0 ? 2 : random.below(12);
    const Id id = unit ? units.id_of(*unit) : Id{};
    const auto value = static_cast<unsigned>(random.below(3));
    note("populate", static_cast<Word>(kind));
    if (kind < 2) {
        if (units.size() >= 5)
            return 0;
        Unit& added = units.add();
        added.hp = 2 + draw(5);
        const Id new_id = units.id_of(added);
        Machine brain = clock.spawn(live, *this, added);
        if (units.find(new_id))
            added.brain = std::move(brain);
        return new_id.number();
    }
    // clang-format off
    switch (kind) {
    case 2: units.erase(*unit); break;
    case 3: unit->brain.go(live, *this, *unit); break;
    case 4: unit->brain.push(patrol, *this, *unit); break;
    case 5: unit->hurt.send(value); break;
    case 6: unit->mood.set(value); break;
    case 7: unit->hp += value; break;
    case 8: unit->items.clear(); break;
    case 9: std::ranges::for_each(route, [value](unsigned& stop) { stop += value; }); break;
    case 10: return unit->brain.running() ? unit->mood.get() : 9;
    default: units.erase(unit->target);
    }
    // clang-format on
    return units.size() + (units.find(id) ? unit->hp + unit->spot.x : 0);
}

struct Options {
    bool rewinds = false;
    bool has_marks = false;
};

/// A game with its scheduler, its `Saves`, and if asked for a `Rewind`.
class Play {
public:
    explicit Play(Word seed, Options options = {})
        : game_(options.rewinds ? make_in_arena()
                                : &own_game_.emplace(clock, std::pmr::new_delete_resource())),
          saves_(clock, *game_) {
        saves().restore_held_keys();
        saves().states<wander, carry, serve, live, patrol>();
        // A task need not be listed.
        if (seed % 2 == 0)
            saves().states<combine, wait_for_time, rest>();
        game_->dice = seed;
        game_->calm = static_cast<std::uint8_t>(2 << Random{~seed}.below(4));
        game_->has_marks = options.has_marks;
        // Those that it was made with are older than the `Saves`.
        clock.defer([this] {
            for (Resumable& body : game_->bodies)
                body = game_->make_resumable();
        });
        clock.on_error([this](const Fault& fault) { game_->note("fault", fault.state.size()); });
        watch_ = clock.observe([this](const Transition& notice) {
            game_->note("noticed", notice.id * 1000 + notice.cause.size() * 50 +
                                       notice.parent.size() + static_cast<Word>(notice.depth));
            game_->meddle(4U * game_->calm);
        });
    }

    Play(const Play&) = delete;
    Play& operator=(const Play&) = delete;
    ~Play() {
        game_->fuel = 0;
        watch_ = {};
        if (!rewind)
            stop_detached();
    }

    [[nodiscard]] Game& game() const noexcept { return *game_; }
    [[nodiscard]] Saves& saves() noexcept { return saves_; }

    /// Ticks, and then makes calls, so that a save finds events queued.
    void step() {
        Random random = game_->roll();
        game_->note("step");
        game_->fuel = 25;
        clock.tick(random.one_in(3) ? random.milliseconds(20) + 999'500ns : 1s / 60.0);
        game_->fuel = 15;
        for (int calls = random.below(7); calls > 0; --calls)
            game_->meddle(1);
    }

    void run(int ticks) {
        while (ticks-- > 0)
            step();
    }

    [[nodiscard]] Json save() const { return saves_.save().doc; }

    /// What two plays must agree on.
    [[nodiscard]] std::string outlook() const {
        const Game& game = *game_;
        std::string text = fmt::format(
            "digest {}, dice {}, tally {}, {} guards, {} letters, {} tokens\n", game.digest,
            game.dice, game.tally, game.guards, game.letters.size(), game.tokens.available());
        for (const Unit& unit : game.units) {
            text += fmt::format("unit {}: hp {}, at {}, after {}, mood {}, {} items\n",
                                game.units.id_of(unit).number(), unit.hp, unit.spot.x,
                                unit.target.number(), unit.mood.get(), unit.items.size());
        }
        return fmt::format("{}{}", text, clock);
    }

    /// Low limits keep a damaged speed from making a tick slow.
    Scheduler clock{{.instant_steps = 300, .depth = 100, .events = 300}};
    std::optional<Rewind> rewind;

private:
    Game* make_in_arena() {
        Rewind& made = rewind.emplace(clock, Rewind::unchecked);
        return &made.make<Game>(clock, made.resource());
    }

    /// They refer to the game, which ends before the scheduler.
    void stop_detached() noexcept { const Rewind ends_them{clock, Rewind::unchecked}; }

    std::optional<Game> own_game_;
    Game* game_;
    Saves saves_;
    Watch watch_;
};

} // namespace random_game
