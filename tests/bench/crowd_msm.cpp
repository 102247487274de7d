// The workloads in Boost.MSM, with its functor front end and its optional features switched off.
// MSM has no clock, so each brain keeps a timer, and sends an event only when there is news.

#include "crowd.hpp"

#include <boost/mpl/vector.hpp>
#include <boost/msm/back/state_machine.hpp>
#include <boost/msm/front/functor_row.hpp>
#include <boost/msm/front/state_machine_def.hpp>

// NOLINTBEGIN(readability-identifier-naming, bugprone-crtp-*): MSM sets these conventions.
namespace bench {
namespace {

namespace msm = boost::msm;
using boost::mpl::vector;
using msm::front::none;
using msm::front::Row;

struct Timers {
    Micros left = 0;
    Micros leg_left = 0;
};

/// What every event carries to the states.
struct Event {
    Agent& agent;
    Timers& timers;
};
struct Tick : Event {};
struct TimeUp : Event {};
struct LegOver : Event {};
struct Near : Event {};
struct Bite : Event {};
struct Alarm : Event {
    std::uint32_t value;
};

template <class Derived>
struct Front : msm::front::state_machine_def<Derived> {
    using no_exception_thrown = int;
    using no_message_queue = int;

    // The default asserts. Here a state ignores the events that it has no row for.
    template <class Kind, class Machine>
    void no_transition(const Kind& /*event*/, Machine& /*machine*/, int /*state*/) {}
};

/// A state that does `Work` as it is entered, and adds `Length` to the timer.
template <std::uint32_t Work, Micros Length = 0>
struct Fixed : msm::front::state<> {
    template <class Machine>
    void on_entry(const Event& event, Machine& /*machine*/) {
        event.agent.work += Work;
        event.timers.left += Length;
    }
};

/// The same, with one of the agent's own lengths.
template <std::uint32_t Work, std::size_t Index, Micros Timers::* Timer = &Timers::left>
struct Timed : msm::front::state<> {
    template <class Machine>
    void on_entry(const Event& event, Machine& /*machine*/) {
        event.agent.work += Work;
        event.timers.*Timer += event.agent.lengths[Index];
    }
};

template <class Definition>
class Brain {
public:
    void start(Agent& agent) { machine_.start(Event{agent, timers_}); }

protected:
    /// Tells whether the event caused a transition.
    template <class Kind, class... Values>
    bool send(Agent& agent, Values... values) {
        return machine_.process_event(Kind{{agent, timers_}, values...}) == msm::back::HANDLED_TRUE;
    }

    /// Whether the machine is in the state that its table names first.
    [[nodiscard]] bool in_first_state() const { return machine_.current_state()[0] == 0; }

    Timers& timers() { return timers_; }

    bool count_down() {
        timers_.left -= tick_length;
        return timers_.left <= 0;
    }

private:
    msm::back::state_machine<Definition> machine_;
    Timers timers_;
};

struct SleeperTable : Front<SleeperTable> {
    using Graze = Timed<worth::first, 0>;
    using Wander = Timed<worth::second, 1>;
    using Doze = Timed<worth::third, 2>;
    using initial_state = Graze;
    using transition_table =
        vector<Row<Graze, TimeUp, Wander>, Row<Wander, TimeUp, Doze>, Row<Doze, TimeUp, Graze>>;
};

struct Sleeper : Brain<SleeperTable> {
    void update(Agent& agent, const World& /*world*/) {
        if (count_down())
            send<TimeUp>(agent);
    }
};

struct FlytrapTable : Front<FlytrapTable> {
    using Open = Fixed<worth::first>;
    using Snap = Fixed<worth::second, snap_length>;
    using Chew = Fixed<worth::third, chew_length>;
    using initial_state = Open;
    using transition_table = vector<Row<Open, Near, Snap>, Row<Snap, Bite, Chew>,
                                    Row<Snap, TimeUp, Open>, Row<Chew, TimeUp, Open>>;
};

struct Flytrap : Brain<FlytrapTable> {
    void update(Agent& agent, const World& world) {
        if (in_first_state()) {
            if (!in_reach(agent, world.player))
                return;
            timers().left = -tick_length;
            send<Near>(agent);
        } else if (count_down()) {
            const bool near = in_reach(agent, world.player);
            if (near && send<Bite>(agent))
                return;
            send<TimeUp>(agent);
            if (near)
                send<Near>(agent);
        }
    }
};

struct MoverTable : Front<MoverTable> {
    struct Flying : msm::front::state<> {};
    struct Fly {
        template <class... Context>
        void operator()(const Tick& tick, Context&... /*machine and states*/) const {
            fly(tick.agent, tick_seconds);
        }
    };
    using initial_state = Flying;
    using transition_table = vector<Row<Flying, Tick, none, Fly>>;
};

struct Mover : Brain<MoverTable> {
    void update(Agent& agent, const World& /*world*/) { send<Tick>(agent); }
};

struct ChurnerTable : Front<ChurnerTable> {
    struct Choosing : msm::front::state<> {};
    using Ping = Fixed<worth::first>;
    using Pong = Fixed<worth::second>;
    using initial_state = Choosing;
    using transition_table = vector<Row<Choosing, Near, Ping>, Row<Choosing, Tick, Pong>,
                                    Row<Ping, Tick, Pong>, Row<Pong, Tick, Ping>>;
};

struct Churner : Brain<ChurnerTable> {
    void start(Agent& agent) {
        Brain::start(agent);
        if (starts_with_ping(agent))
            send<Near>(agent);
        else
            send<Tick>(agent);
    }
    void update(Agent& agent, const World& /*world*/) { send<Tick>(agent); }
};

struct RouteTable : Front<RouteTable> {
    using Walk = Timed<worth::first, 0, &Timers::leg_left>;
    using Look = Timed<worth::second, 1, &Timers::leg_left>;
    using initial_state = Walk;
    using transition_table = vector<Row<Walk, LegOver, Look>, Row<Look, LegOver, Walk>>;

    template <class Machine>
    void on_entry(const Event& event, Machine& /*machine*/) {
        event.timers.leg_left = event.timers.left;
        event.timers.left += patrol_length;
    }
};

struct HeroTable : Front<HeroTable> {
    using Patrol = msm::back::state_machine<RouteTable>;
    using Rest = Fixed<worth::third, rest_length>;
    using initial_state = Patrol;
    using transition_table =
        vector<Row<Patrol, Near, Rest>, Row<Patrol, TimeUp, Rest>, Row<Rest, TimeUp, Patrol>>;
};

struct Hero : Brain<HeroTable> {
    void update(Agent& agent, const World& world) {
        if (in_first_state()) {
            patrol(agent, world);
        } else if (count_down()) {
            send<TimeUp>(agent);
            if (in_reach(agent, world.player)) {
                timers().left -= patrol_length;
                send<Near>(agent);
            }
        }
    }

    void patrol(Agent& agent, const World& world) {
        if (in_reach(agent, world.player)) {
            timers().left = -tick_length;
            send<Near>(agent);
            return;
        }
        agent.work += worth::step;
        const bool over = count_down();
        timers().leg_left -= tick_length;
        if (timers().leg_left <= 0 && timers().leg_left <= timers().left)
            send<LegOver>(agent);
        if (over)
            send<TimeUp>(agent);
    }
};

struct ListenerTable : Front<ListenerTable> {
    struct Listening : msm::front::state<> {};
    struct Hear {
        template <class... Context>
        void operator()(const Alarm& alarm, Context&... /*machine and states*/) const {
            alarm.agent.work += alarm.value;
        }
    };
    using initial_state = Listening;
    using transition_table = vector<Row<Listening, Alarm, none, Hear>>;
};

struct Listener : Brain<ListenerTable> {
    void update(Agent& agent, const World& world) { send<Alarm>(agent, world.ticks); }
};

} // namespace

std::unique_ptr<Crowd> msm_crowd(Workload workload, World& world) {
    return crowd_of<Sleeper, Flytrap, Mover, Churner, Hero, Listener>(workload, world);
}

} // namespace bench
// NOLINTEND(readability-identifier-naming, bugprone-crtp-*)
