// The states and tasks of random programs. No argument list draws more than one random number,
// since compilers evaluate arguments in different orders.

#include "world.hpp"

#include <utility>
#include <vector>

namespace random_programs {

using namespace costate;
using namespace std::chrono_literals;

namespace {

/// The first local of every state and task, and so its last exit action.
class Scope {
public:
    Scope(World& world, const Origin& origin, bool is_state)
        : id(world.ledger.enter(origin, is_state)), world_(&world) {}
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;

    ~Scope() {
        world_->ledger.exit(id);
        world_->note("exit", id);
        world_->maybe_meddle();
    }

    Id id;

private:
    World* world_;
};

std::int64_t thousandths(float amount) {
    return static_cast<std::int64_t>(amount * 1000);
}

Task<int> act(World& world, Origin origin);

State wander_with(World& world, Origin origin, int result) {
    world.note("passed on", result);
    return wander(world, origin);
}

Task<int> wait_for_time(World& world, Origin origin) {
    const Scope scope{world, origin, false};
    const Id id = scope.id;
    const Duration length = world.random.milliseconds(25);
    auto& signal = world.random.pick(world.signals);
    const int kind = world.random.below(signal ? 5 : 3);
    if (kind < 2) {
        co_await length;
    } else if (kind == 2) {
        const Stopwatch watch = co_await stopwatch();
        co_await length;
        world.expect(!origin.machine || watch.elapsed() >= length - 4us, "no timer ends early");
    } else if (kind == 3) {
        const int value = co_await *signal;
        world.note("received", value);
    } else {
        const int value = co_await signal->when([&world, id](int offered) {
            world.wake(id, "filter", offered);
            return offered > 0;
        });
        world.expect(value > 0, "a wait gives only what its filter accepts");
    }
    world.wake(id, "waited", kind);
    co_return kind;
}

Task<int> wait_for_frames(World& world, Origin origin) {
    const Scope scope{world, origin, false};
    const Id id = scope.id;
    const int kind = world.random.below(11);
    const auto holds = [&world, id] {
        world.wake(id, "predicate");
        return world.flags[id % world.flags.size()];
    };
    float progress = -1;
    if (kind == 0) {
        co_await next_frame();
    } else if (kind == 1) {
        co_await frames(world.random.below(3));
    } else if (kind == 2) {
        for (int laps = 1 + world.random.below(6); laps > 0; --laps) {
            const float dt = co_await next_update();
            world.wake(id, "next_update", thousandths(dt));
        }
        co_return kind;
    } else if (kind < 5) {
        co_await until(holds);
    } else if (kind == 5) {
        co_await within(world.random.milliseconds(60), each_frame([&world, id](float dt) {
                            world.wake(id, "each_frame", thousandths(dt));
                        }));
    } else if (kind == 6) {
        co_await over(world.random.milliseconds(40), [&](float next) {
            // A thaw inside a tick's slack sets it back by up to a microsecond.
            world.expect(progress < 1 && next >= progress - 0.005F, "a tween only goes forward");
            progress = next;
            world.wake(id, "over", thousandths(next));
        });
        world.expect(progress == 1, "a tween ends on exactly 1");
    } else if (kind == 7) {
        co_await each_frame([&](float) { return holds(); });
    } else if (kind < 10) {
        const auto update = [&](float) -> std::optional<State> {
            if (!holds())
                return {};
            return wander(world, world.ledger.successor_of(id));
        };
        co_yield co_await each_frame(update);
    } else {
        co_await world.random.pick(world.machines).finished();
    }
    world.wake(id, "polled", kind);
    co_return kind;
}

Task<int> wait_for_input(World& world, Origin origin) {
    const Scope scope{world, origin, false};
    const Id id = scope.id;
    const auto key = static_cast<Key>(world.random.below(3));
    const int kind = world.input ? world.random.below(9) : -1;
    const auto wanted = [&world, id] {
        world.wake(id, "input filter");
        return world.random.one_in(2);
    };
    if (kind == 0)
        co_await world.input->pressed(key);
    else if (kind == 1)
        co_await world.input->pressed(key, 15ms);
    else if (kind == 2)
        co_await world.input->pressed(key, 15ms).when(wanted);
    else if (kind == 3)
        co_await world.input->released(key);
    else if (kind == 4)
        co_await world.input->until_down(key);
    else if (kind == 5)
        co_await world.input->until_up(key);
    else if (kind == 6)
        co_await world.input->chord({Key::a, key}, 40ms).when(wanted);
    else if (kind == 7)
        co_await world.input->sequence({key, Key::b}, 40ms);
    else if (kind == 8)
        co_await race(20ms, world.input->mute());
    world.wake(id, "input", kind);
    co_return kind;
}

Task<int> combine(World& world, Origin origin) {
    const Scope scope{world, origin, false};
    const Origin below = world.ledger.child_of(scope.id);
    const Origin next = world.ledger.successor_of(scope.id);
    const Origin above = world.ledger.successor_of_parent(scope.id);
    const Duration length = world.random.milliseconds(50);
    const int kind = world.random.below(8);
    if (kind == 0) {
        const auto first = co_await race(act(world, below), wander(world, below), length);
        world.note("winner", static_cast<std::int64_t>(first.index()));
    } else if (kind == 1) {
        const auto both = co_await all(act(world, below), act(world, below));
        world.note("results", std::get<0>(both) * 100 + std::get<1>(both));
    } else if (kind == 2) {
        const std::optional<int> result = co_await within(length, act(world, below));
        world.note("within", result.value_or(-1));
    } else if (kind == 3) {
        co_await race(wander(world, below), on(act(world, below), wander(world, next)));
    } else if (kind == 4) {
        co_await race(on(act(world, below), wander_with, world, Origin{next}),
                      all(length, race(act(world, below), never())));
    } else if (kind == 5) {
        co_await all(act(world, below), on(length, exit_to(wander(world, above))));
    } else if (kind == 6) {
        std::vector<State> states(static_cast<std::size_t>(world.random.below(4)));
        for (State& state : states)
            state = wander(world, below);
        const std::size_t winner = co_await race(std::move(states));
        world.note("winner", static_cast<std::int64_t>(winner));
    } else {
        std::vector<Task<int>> tasks(static_cast<std::size_t>(world.random.below(4)));
        const std::size_t count = tasks.size();
        for (Task<int>& task : tasks)
            task = act(world, below);
        const std::vector<int> results = co_await all(std::move(tasks));
        world.expect(results.size() == count, "all gives a result for each branch");
    }
    world.expect(world.ledger.children_of(scope.id) == 0, "no branch outlives its wait");
    world.wake(scope.id, "combined", kind);
    co_return kind;
}

Task<int> interrupt(World& world, Origin origin) {
    const Scope scope{world, origin, false};
    const Origin below = world.ledger.child_of(scope.id);
    Resumable own{wander(world, below)};
    for (int laps = 1 + world.random.below(3); laps > 0; --laps) {
        auto& shared = world.random.pick(world.resumables);
        Resumable& body = shared && world.random.one_in(2) ? *shared : own;
        if (world.random.one_in(2))
            co_await race(body, act(world, below));
        else
            co_await within(world.random.milliseconds(30), body);
        world.wake(scope.id, "interrupted");
    }
    co_return 0;
}

Task<int> leave(World& world, Origin origin) {
    const Scope scope{world, origin, false};
    co_yield wander(world, world.ledger.successor_of(scope.id));
    world.expect(false, "no line runs after a co_yield");
    co_return 0;
}

Task<int> run_child(World& world, Origin origin) {
    const Scope scope{world, origin, false};
    try {
        co_await wander(world, world.ledger.child_of(scope.id));
    } catch (...) {
        // An exception that is on its way arrives before an erased member is destroyed.
        if (!world.is_member[origin.machine])
            world.ledger.wake(scope.id);
        world.note_exception();
        co_return 1;
    }
    world.wake(scope.id, "child finished");
    co_return 0;
}

Task<int> rest() {
    co_await never();
    co_return 0;
}

Task<int> act(World& world, Origin origin) {
    if (!world.spend())
        return rest();
    const int kind = world.random.below(20);
    if (world.rules.favours_resumables && world.random.one_in(3))
        return interrupt(world, origin);
    if (kind < 5)
        return combine(world, origin);
    if (kind < 7)
        return interrupt(world, origin);
    if (kind < 9)
        return run_child(world, origin);
    if (kind == 9)
        return leave(world, origin);
    if (kind < 14 || world.rules.splittable)
        return wait_for_time(world, origin);
    return kind < 18 ? wait_for_frames(world, origin) : wait_for_input(world, origin);
}

} // namespace

State wander(World& world, Origin origin) {
    const Scope scope{world, origin, true};
    world.wake(scope.id, "enter", origin.machine);
    for (int acts = world.random.below(4); acts > 0; --acts) {
        const int result = co_await act(world, world.ledger.child_of(scope.id));
        world.note("acted", result);
        world.maybe_meddle();
    }
    const int kind = world.spend() ? world.random.below(8) : 0;
    if (kind < 2)
        co_return;
    if (kind == 2)
        co_yield exit_to(wander(world, world.ledger.successor_of_parent(scope.id)));
    else
        co_yield wander(world, world.ledger.successor_of(scope.id));
    world.expect(false, "no line runs after a co_yield");
}

State member::wander(World& world, const Member& self, Origin origin) {
    const Scope scope{world, origin, true};
    const auto check =
        on_exit([&] { world.expect(self.mark.is_whole, "a member outlasts its exit actions"); });
    for (;;) {
        world.wake(scope.id, "serve", origin.machine);
        co_await act(world, world.ledger.child_of(scope.id));
    }
}

State extra(World& world, int number) {
    const Duration length = number % 7 * 3ms;
    const Duration end = world.now() + length;
    int last_update = 0;
    const auto update = [&world, &last_update](float) {
        const int before = std::exchange(last_update, world.ticks);
        world.expect(before == 0 || before + 1 == world.ticks, "an update runs once in each tick");
        world.note("extra");
        world.maybe_meddle();
    };
    // Neighbours do the same, since a tick calls a run of one kind of callback in one loop.
    const int kind = world.rules.splittable ? 0 : number / 4 % 6;
    if (kind == 1) {
        co_await race(until("ended", [&world, end] { return world.now() >= end; }),
                      each_frame("update", update));
    } else if (kind == 2) {
        while (world.now() < end)
            update(co_await next_update());
    } else {
        co_await length;
    }
    world.note("extra ends", number);
}

} // namespace random_programs
