#pragma once

// The listings of docs/recipes-structure.md.

#include <costate/costate.hpp>

#include <algorithm>
#include <array>
#include <random>
#include <string_view>
#include <vector>

namespace structure {

using namespace costate;
using namespace std::chrono_literals;

// A program includes this once, so the listings can read as they would in a source file.
// NOLINTBEGIN(misc-definitions-in-headers)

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
enum class Duty { patrol, rest };

struct Sentry {
    Signal<> noise;
    Duty history = Duty::patrol;
};

State patrol(Sentry& sentry) {
    sentry.history = Duty::patrol;
    co_await 2s;
    co_yield rest(sentry);
}

State rest(Sentry& sentry) {
    sentry.history = Duty::rest;
    co_await 1s;
    co_yield patrol(sentry);
}

State latest_duty(Sentry& sentry) {
    if (sentry.history == Duty::rest)
        co_yield rest(sentry);
    co_yield patrol(sentry);
}

State on_duty(Sentry& sentry) {
    for (;;) {
        co_await race(sentry.noise, latest_duty(sentry));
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
    Saved<bool> opened = false;
    co_await probing(slip, *opened);
    if (*opened)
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

// NOLINTEND(misc-definitions-in-headers)

} // namespace structure
