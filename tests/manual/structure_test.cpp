// The listings of docs/recipes-structure.md.

#include "support/catch.hpp"

#include <costate/costate.hpp>
#include <costate/sync.hpp>
#include <costate/testing.hpp>
#include <costate/time_group.hpp>

#include <random>
#include <string_view>
#include <vector>

using namespace costate;
using namespace std::chrono_literals;
using testkit::Simulation;
using testkit::Timeline;

namespace {

struct Stage {
    Scheduler scheduler;
    Simulation simulation{scheduler, 100};
};

State stagger() {
    co_await 500ms;
}

enum class Answer { yes, no };

struct Talk {
    explicit Talk(Scheduler& scheduler) : answers(scheduler) {}

    std::string_view question;
    int gold = 10;
    Mailbox<Answer> answers;
};

State passing() {
    co_return;
}

State haggling(Talk& talk);

// listing: dialogue
Task<Answer> ask(Talk& talk, std::string_view question) {
    talk.answers.clear(); // a click from before the question does not answer it
    talk.question = question;
    const auto hide = on_exit([&] { talk.question = {}; });
    co_return co_await talk.answers;
}

State toll(Talk& talk) {
    if (co_await ask(talk, "Ten gold to cross. Will you pay?") == Answer::no)
        co_yield haggling(talk);
    talk.gold -= 10;
    co_yield passing();
}

State haggling(Talk& talk) {
    if (co_await ask(talk, "Five, then?") == Answer::no)
        co_yield toll(talk);
    talk.gold -= 5;
    co_yield passing();
}
// end listing

State jab() {
    co_await 100ms;
}

State sweep() {
    co_await 200ms;
}

State roar() {
    co_await 300ms;
}

// listing: weighted
State choosing(std::minstd_rand& random) {
    for (;;) {
        const auto roll = random() % 10;
        if (roll < 6)
            co_await jab(); // 6 in 10
        else if (roll < 9)
            co_await sweep(); // 3 in 10
        else
            co_await roar();
    }
}
// end listing

State vanishing() {
    co_return;
}

State imp() {
    co_await 1s;
    co_yield vanishing();
}

// listing: children
State summoning(Scheduler& scheduler, Mailbox<>& orders) {
    std::vector<Machine> imps;
    for (;;) {
        co_await orders;
        std::erase_if(imps, [](const Machine& machine) { return !machine.running(); });
        imps.push_back(scheduler.spawn(imp));
    }
}
// end listing

struct Sentry;
State patrol(Sentry& sentry);
State rest(Sentry& sentry);

// listing: history
struct Sentry {
    Signal<> noise;
    State (*history)(Sentry&) = patrol;
};

State patrol(Sentry& sentry) {
    sentry.history = patrol;
    co_await 2s;
    co_yield rest(sentry);
}

State rest(Sentry& sentry) {
    sentry.history = rest;
    co_await 1s;
    co_yield patrol(sentry);
}

State on_duty(Sentry& sentry) {
    for (;;) {
        co_await race(sentry.noise, sentry.history(sentry));
        co_await 500ms; // looks around
    }
}
// end listing

State looting() {
    co_return;
}

State leaving() {
    co_return;
}

// listing: result
State turning(Signal<>& slip, bool& opened) {
    opened = !co_await within(1s, slip);
}

State probing(Signal<>& slip, bool& opened) {
    co_await 500ms;
    co_yield turning(slip, opened);
}

State burgling(Signal<>& slip) {
    bool opened = false;
    co_await probing(slip, opened);
    if (opened)
        co_yield looting();
    co_yield leaving();
}
// end listing

struct Rat {
    Mailbox<> scares;
};

State fleeing(Rat& rat);
State eating(Rat& rat);

// listing: shared
auto flee_if_scared(Rat& rat) {
    return on(rat.scares, fleeing, rat);
}

State sniffing(Rat& rat) {
    co_await race(flee_if_scared(rat), 1s);
    co_yield eating(rat);
}

State eating(Rat& rat) {
    co_await race(flee_if_scared(rat), 2s);
    co_yield sniffing(rat);
}
// end listing

State fleeing(Rat& rat) {
    co_await 500ms;
    co_yield sniffing(rat);
}

} // namespace

TEST_CASE_METHOD(Stage, "structure: a dialogue branches, loops and ignores a double click") {
    Talk talk{scheduler};
    const Machine machine = scheduler.spawn(toll(talk));
    for (const auto time : {1s, 1s, 2s, 3s})
        simulation.at(time, [&] { talk.answers.send(Answer::no); });
    simulation.at(4s, [&] { talk.answers.send(Answer::yes); });
    simulation.run_for(1500ms);
    CHECK(talk.question == "Five, then?");
    simulation.run_for(5s);
    CHECK(
        simulation.entered() ==
        Timeline{{0s, "toll"}, {1s, "haggling"}, {2s, "toll"}, {3s, "haggling"}, {4s, "passing"}});
    CHECK(talk.gold == 5);
    CHECK(talk.question.empty());
}

TEST_CASE_METHOD(Stage, "structure: a dialogue that is cut short takes its question down") {
    Talk talk{scheduler};
    Machine machine = scheduler.spawn(toll(talk));
    machine.stop();
    CHECK(talk.question.empty());
    CHECK(talk.gold == 10);
}

TEST_CASE_METHOD(Stage, "structure: a weighted choice is the same with every standard library") {
    std::minstd_rand random; // its numbers end in 1, 4, 6, 7, 1, 3, 1, 5, 1, 1, 1, 7, 7, 9
    const Machine machine = scheduler.spawn(choosing(random));
    simulation.run_for(1900ms);
    CHECK(simulation.entered() == Timeline{{0s, "choosing"},
                                           {0s, "jab"},
                                           {100ms, "jab"},
                                           {200ms, "sweep"},
                                           {400ms, "sweep"},
                                           {600ms, "jab"},
                                           {700ms, "jab"},
                                           {800ms, "jab"},
                                           {900ms, "jab"},
                                           {1000ms, "jab"},
                                           {1100ms, "jab"},
                                           {1200ms, "jab"},
                                           {1300ms, "sweep"},
                                           {1500ms, "sweep"},
                                           {1700ms, "roar"}});
}

TEST_CASE_METHOD(Stage, "structure: added children share a group and an end, but not a freeze") {
    Mailbox<> orders{scheduler};
    TimeGroup enemies{scheduler};
    Machine boss = scheduler.spawn(summoning(scheduler, orders));
    enemies.add(boss);
    enemies.set_speed(0.5);
    for (const auto time : {0s, 1s, 2s})
        simulation.at(time, [&] { orders.send(); });
    simulation.at(1500ms, [&] { boss.push(stagger); });
    simulation.at(4s, [&] { boss.stop(); });
    simulation.run_for(10s);
    CHECK(simulation.entered() == Timeline{{0s, "summoning"},
                                           {0s, "imp"},
                                           {1s, "imp"},
                                           {1500ms, "stagger"},
                                           {2s, "vanishing"},
                                           {2500ms, "imp"},
                                           {3s, "vanishing"}});
}

TEST_CASE_METHOD(Stage, "structure: shallow history starts the latest child afresh") {
    Sentry sentry{Signal<>{scheduler}};
    const Machine machine = scheduler.spawn(on_duty(sentry));
    for (const auto time : {2500ms, 4500ms})
        simulation.at(time, [&] { sentry.noise.send(); });
    simulation.run_for(7s);
    CHECK(simulation.entered() == Timeline{{0s, "on_duty"},
                                           {0s, "patrol"},
                                           {2s, "rest"},
                                           {3s, "rest"},
                                           {4s, "patrol"},
                                           {5s, "patrol"},
                                           {7s, "rest"}});
}

TEST_CASE_METHOD(Stage, "structure: a child machine gives its result through a parent's local") {
    Signal<> slip{scheduler};
    const Machine machine = scheduler.spawn(burgling(slip));
    const bool slips = GENERATE(false, true);
    if (slips)
        simulation.at(800ms, [&] { slip.send(); });
    simulation.run_for(2s);
    const testkit::Entered last{slips ? 800ms : 1500ms, slips ? "leaving" : "looting"};
    CHECK(simulation.entered() ==
          Timeline{{0s, "burgling"}, {0s, "probing"}, {500ms, "turning"}, last});
}

TEST_CASE_METHOD(Stage, "structure: a shared transition leaves each state that names it") {
    Rat rat{Mailbox<>{scheduler}};
    const Machine machine = scheduler.spawn(sniffing(rat));
    for (const auto time : {500ms, 2500ms, 2700ms})
        simulation.at(time, [&] { rat.scares.send(); });
    simulation.run_for(4s);
    CHECK(simulation.entered() == Timeline{{0s, "sniffing"},
                                           {500ms, "fleeing"},
                                           {1s, "sniffing"},
                                           {2s, "eating"},
                                           {2500ms, "fleeing"},
                                           {3s, "sniffing"},
                                           {3s, "fleeing"},
                                           {3500ms, "sniffing"}});
}
