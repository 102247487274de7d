#pragma once

#include "support/catch.hpp"

#include <costate/costate.hpp>
#include <costate/guards.hpp>
#include <costate/save_test.hpp>
#include <costate/sync.hpp>
#include <costate/time_group.hpp>

#include <fmt/format.h>

#include <chrono>
#include <fstream>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <utility>

namespace saving {

using namespace costate;
using namespace std::chrono_literals;
using Json = nlohmann::json;

enum class Key { jump, attack, down };

/// One of each thing that a game can name, a log and a number for its data, and 100 ms ticks.
struct World : testkit::SavedGame {
    explicit World(std::size_t history_limit = 1'000)
        : saver{clock, Saves::by_hand, history_limit} {
        saver.allow_restarts();
        saver.restore_held_keys();
    }

    struct WithFields {};

    /// Only the tests that use it pay for compiling it.
    template <std::same_as<WithFields> Tag, class Self = World>
    explicit World(Tag) : saver{clock, static_cast<Self&>(*this)} {
        saver.restore_held_keys();
    }

    void fields(auto& f) {
        f("log", log), f("number", number), f("input", input), f("bell", bell), f("hit", hit);
        f("letters", letters), f("tokens", tokens), f("health", health), f("enemies", enemies);
        f("cooldown", cooldown), f("permit", permit), f("hold", hold);
        f("a", a), f("b", b), f("c", c);
    }

    Scheduler& scheduler() override { return clock; }
    Saves& saves() override { return saver; }

    Names names() override {
        Names all;
        all.add("world", *this);
        all.add("input", input);
        all.add("bell", bell);
        all.add("hit", hit);
        all.add("letters", letters);
        all.add("tokens", tokens);
        all.add("health", health);
        all.add("enemies", enemies);
        all.add("cooldown", cooldown);
        all.add("permit", permit);
        all.add("hold", hold);
        all.add("a", a);
        all.add("b", b);
        all.add("c", c);
        return all;
    }

    Json data() override { return {{"log", log}, {"number", number}}; }

    void restore(const Json& saved) override {
        log = saved.at("log").get<std::string>();
        number = saved.at("number").get<int>();
    }

    void step(int tick) override {
        if (const auto action = script.find(tick); action != script.end())
            action->second();
        clock.tick(100ms);
    }

    std::size_t effects() override { return sounds; }

    /// Adds to the log, under the time in milliseconds.
    template <class... Args>
    void note(fmt::format_string<Args...> format, Args&&... args) {
        log += fmt::format("{}{}: {}", log.empty() ? "" : "; ", clock.now() / 1ms,
                           fmt::format(format, std::forward<Args>(args)...));
    }

    /// Goes on from the tick that the clock has reached.
    void run(int ticks) {
        for (int left = ticks; left > 0; --left)
            step(static_cast<int>(clock.now() / 100ms) + 1);
    }

    /// The game's data and its machines, as text that has been read back.
    Json save() {
        const SaveResult saved = saver.save(names());
        problems = saved.problems;
        return Json::parse(Json{{"data", data()}, {"machines", saved.doc}}.dump());
    }

    void load(const Json& file) {
        problems = saver.load(file.at("machines"), names(), [&] { restore(file.at("data")); });
    }

    /// The kinds and states of the latest problems: "diverged in fuse".
    [[nodiscard]] std::string problem_list() const {
        std::string list;
        for (const SaveProblem& problem : problems)
            list += fmt::format("{}{} in {}", list.empty() ? "" : ", ", to_string(problem.kind),
                                problem.state);
        return list;
    }

    std::string log;
    int number = 0;
    std::size_t sounds = 0;
    std::vector<SaveProblem> problems;
    /// What is done before each of these ticks.
    std::map<int, std::function<void()>> script;

    Scheduler clock;
    Saves saver;
    Input<Key> input{clock};
    Signal<> bell{clock};
    Signal<int> hit{clock};
    Mailbox<std::string> letters{clock};
    Semaphore tokens{clock, 1};
    Property<int> health{clock, 10};
    TimeGroup enemies{clock};
    Stopwatch cooldown;
    Permit permit;
    Hold hold;
    Machine a{clock, "a"};
    Machine b{clock, "b"};
    Machine c;
};

using Setup = std::function<void(World&)>;

inline std::unique_ptr<World> make_world(const Setup& setup) {
    auto world = std::make_unique<World>();
    setup(*world);
    return world;
}

inline std::optional<testkit::SaveFailure> save_test(const Setup& setup, int ticks) {
    return testkit::save_test([&] { return make_world(setup); }, ticks, {.run_on = ticks});
}

/// The log of a play that goes the same way from a save at any tick. Else what went wrong.
inline std::string log_through_saves(const Setup& setup, int ticks) {
    if (const auto failure = save_test(setup, ticks))
        return to_string(*failure);
    const auto world = make_world(setup);
    world->run(ticks);
    return world->log;
}

/// The message of the `Error` that `action` throws.
template <class Action>
std::string error_of(Action action) {
    try {
        action();
    } catch (const Error& error) {
        return error.what();
    }
    return "no error";
}

/// If not, the failed check shows the text.
inline bool contains(const std::string& text, std::string_view part) {
    UNSCOPED_INFO(text);
    return text.find(part) != std::string::npos;
}

inline Json read_version1(const std::string& game, const std::string& compiler) {
    return Json::parse(std::ifstream{COSTATE_VERSION1_SAVES "/" + game + "-" + compiler + ".json"});
}

} // namespace saving
