// What a save can hold, and what it may pass through.

#include "play.hpp"

#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>

namespace exactness {
namespace {

State second_line(Game& game, const std::string& line) {
    co_await 200ms;
    game.note(line);
}

State first_line(Game& game, const std::string& line) {
    co_await 100ms;
    co_yield second_line(game, line);
}

State reciting(Game& game, const std::string& line) {
    co_await first_line(game, line);
}

State greeting(Game& game, const std::optional<std::string>& name) {
    co_await 100ms;
    game.note(name.value_or("nobody"));
}

TEST_CASE("an rvalue that a machine keeps for a reference is saved by value") {
    const auto start = [](Play& play) {
        play.saver.states<reciting, first_line, second_line, greeting>();
        play.game.a.go(reciting, play.game, std::string{"hello"});
        play.game.b.go(greeting, play.game, std::optional<std::string>{"Ada"});
    };
    CHECK(log_through_saves(EITHER_WAY, 4, start) == "100: Ada; 300: hello");
}

State showing(Game& game, Stock stock) {
    co_await 100ms;
    game.stock = stock;
}

TEST_CASE("a key may be any bytes, even those that the format uses") {
    Play play{EITHER_WAY};
    const Stock odd{{GENERATE("Ren\xe9", "$text", "$int", "$object"), 1}};
    play.start<showing>(odd);
    play.load(play.save());
    play.run(1);
    CHECK(play.game.stock == odd);
    if (play.way == Way::fields) {
        play.game.log = "\xff";
        const std::string file = play.save();
        play.game.stock.clear();
        play.game.log.clear();
        play.load(file);
        CHECK(play.game.stock == odd);
        CHECK(play.game.log == "\xff");
    }
}

/// As jq and JavaScript write it: each number has been a double, and a whole one has no point.
void round_to_doubles(Json& json) {
    if (json.is_structured()) {
        for (Json& item : json)
            round_to_doubles(item);
    } else if (json.is_number()) {
        const auto number = json.get<double>();
        const bool is_whole = std::abs(number) < 1e17 && std::trunc(number) == number;
        json = is_whole ? Json(static_cast<std::int64_t>(number)) : Json(number);
    }
}

State enduring(Game& game, std::uint64_t seed, double range, double lean) {
    co_await race(Duration::max(), game.bell);
    game.note(std::to_string(seed) + (std::isinf(range) && std::signbit(lean) ? " far" : " near"));
    co_await Duration::max();
}

TEST_CASE("a save with an endless timer loads after its numbers have been doubles") {
    Play play{EITHER_WAY};
    play.run(1);
    play.start<enduring>((std::uint64_t{1} << 63) + 1, std::numeric_limits<double>::infinity(),
                         -0.0);
    for (int round = 0; round < 2; ++round) {
        play.run(1);
        const std::string text = play.save();
        Json file = Json::parse(text);
        round_to_doubles(file);
        play.load(file.dump());
        CHECK(play.save() == text);
        play.game.bell.send();
    }
    CHECK(play.run(1) == "200: 9223372036854775809 far");
    CHECK(play.game.a.running());
}

State waiting_for(Signal<>& done) {
    co_await done;
}

State parenting(Game& game) {
    Signal<> done{game.scheduler};
    Machine child = game.scheduler.spawn(waiting_for, done);
    co_await 100ms;
    done.send();
    co_await child.finished();
    ++game.number;
}

std::size_t bytes_of_parents(Way way, int count) {
    Play play{way};
    play.saver.states<parenting, waiting_for>();
    for (int made = 0; made < count; ++made)
        play.game.scheduler.spawn(parenting, play.game).detach();
    const std::string file = play.save();
    play.load(file);
    play.run(2);
    CHECK(play.game.number == count);
    return file.size();
}

TEST_CASE("machines that refer to their parents' locals take the same room each") {
    const Way way = EITHER_WAY;
    CHECK(bytes_of_parents(way, 200) < 11 * bytes_of_parents(way, 20));
}

struct Grunt {
    virtual ~Grunt() = default;
    virtual State attack() { co_await 10s; }
    void fields(auto& f) { f("brain", brain); }
    Machine brain;
};

struct Boss : Grunt {
    State attack() override {
        co_await 1s;
        co_await Grunt::attack();
    }
};

struct Lair {
    void fields(auto& f) { f("grunt", grunt), f("boss", boss); }
    Scheduler scheduler;
    Grunt grunt;
    Boss boss;
};

TEST_CASE("a virtual state and an override that awaits it both load") {
    const bool has_fields = GENERATE(true, false);
    const bool is_boss_first = GENERATE(false, true);
    Lair lair;
    Saves saves = has_fields ? Saves{lair.scheduler, lair} : Saves{lair.scheduler, Saves::by_hand};
    saves.state<&Grunt::attack>("Grunt::attack");
    saves.state<&Boss::attack>("Boss::attack");
    for (const bool is_boss : {is_boss_first, !is_boss_first}) {
        Grunt& each = is_boss ? lair.boss : lair.grunt;
        each.brain = lair.scheduler.spawn(each.attack());
    }
    lair.scheduler.tick(5s);
    Names names;
    names.add("grunt", lair.grunt);
    names.add("boss", lair.boss);
    names.add<Grunt>("boss", lair.boss);
    names.add("grunt", lair.grunt.brain);
    names.add("boss", lair.boss.brain);
    has_fields ? saves.load(saves.save().doc) : saves.load(saves.save(names).doc, names, [] {});

    lair.scheduler.tick(5999ms);
    CHECK(!lair.grunt.brain.running());
    CHECK(lair.boss.brain.running());
    lair.scheduler.tick(1ms);
    CHECK(!lair.boss.brain.running());
}

} // namespace
} // namespace exactness
