// Targets that are not written where they are used.

#include "game.hpp"

namespace targets {

struct Rat {
    Signal<> scare;
    Mailbox<State> orders;
    State (*history)(Rat&) = nullptr;
    std::function<State()> plan;
    std::size_t roll = 0;
};

State hiding(Rat& /*rat*/) {
    co_await never();
}

State fleeing(Rat& /*rat*/) {
    co_await never();
}

State biting(Rat& rat) {
    rat.history = biting;
    co_await never();
}

auto flee_if_scared(Rat& rat) {
    return on(rat.scare, fleeing, rat);
}

State choose(Rat& rat) {
    if (rat.roll == 0)
        return hiding(rat);
    return fleeing(rat);
}

State helped(Rat& rat) {
    co_await race(flee_if_scared(rat), 1s);
    co_yield choose(rat);
}

// Each caller gets only the state that it passes.
Task<> soon(State next) {
    co_await 1s;
    co_yield std::move(next);
}

State timid(Rat& rat) {
    co_await soon(hiding(rat));
}

State bold(Rat& rat) {
    co_await soon(biting(rat));
}

struct Move {
    int weight;
    State (*state)(Rat&);
};

constexpr std::array<Move, 2> meek_moves{{{1, hiding}, {2, fleeing}}};
constexpr std::array<Move, 1> fierce_moves{{{1, biting}}};

State meek(Rat& rat) {
    co_yield meek_moves[rat.roll].state(rat);
}

State fierce(Rat& rat) {
    for (const Move& move : fierce_moves)
        co_await move.state(rat);
}

State remembering(Rat& rat) {
    co_yield rat.history(rat);
}

State planning(Rat& rat) {
    co_await on(1s, rat.plan);
}

State obeying(Rat& rat) {
    State order = co_await rat.orders;
    co_await std::move(order);
}

State swarming(Rat& rat) {
    std::vector<State> pack;
    pack.push_back(hiding(rat));
    pack.push_back(biting(rat));
    co_await race(std::move(pack));
}

State stubborn(Rat& rat) {
    Resumable body{biting(rat)};
    co_await race(body, on(1s, [&] { return fleeing(rat); }));
}

struct Pounce {
    State operator()(Rat& rat) const { return biting(rat); }
};

State cunning(Rat& rat) {
    const std::function<State(Rat&)> trick = Pounce{};
    co_yield trick(rat);
}

State wrapping(State inner) {
    co_await std::move(inner);
}

State recursive(Rat& rat, int depth) {
    if (depth > 0)
        co_await recursive(rat, depth - 1);
}

struct Animal {
    virtual ~Animal() = default;
    virtual State angry() = 0;
    State calm() { co_yield angry(); }
};

struct Dog : Animal {
    State angry() override { co_await never(); }
};

template <class Owner, auto Next>
State delayed(Owner& owner) {
    co_await 1s;
    if constexpr (std::is_same_v<Owner, Rat>)
        co_yield Next(owner);
}

template <class T>
struct Nest {
    State empty() { co_await on(1s, &Nest::full, this); }
    State full() { co_await never(); }
};

State hiding(Dog& /*dog*/) {
    co_await 1s;
}

void start(Machine& machine, State first) {
    machine.go(std::move(first));
}

void set_up(Machine& machine, Rat& rat, Nest<int>& nest, State (*unseen)()) {
    start(machine, wrapping(timid(rat)));
    start(machine, delayed<Rat, fleeing>(rat));
    machine.push(nest.empty());
    machine.push(unseen);
    rat.orders.send(bold(rat));
}

} // namespace targets
