// Random programs that are saved and loaded, from whole saves and damaged ones, and short of
// memory.

#include "damage.hpp"
#include "random_programs/heap.hpp"
#include "random_programs/seeds.hpp"
#include "support/catch.hpp"

#include "schedule/scheduler_data.hpp"

namespace random_game {
namespace {

constexpr int ticks = 30;

struct Outcomes {
    std::size_t exact = 0;
    std::vector<std::string> refusals;
};

/// Plays once, and once more through loads and rewinds. Returns the first difference.
std::string compare_plays(Word seed, Outcomes& outcomes) {
    const Options options{.rewinds = seed % 3 == 0};
    std::vector<std::string> outlooks;
    for (Play plain{seed}; outlooks.size() <= ticks; plain.step())
        outlooks.push_back(plain.outlook());

    Random random{seed * 77};
    auto play = std::make_unique<Play>(seed, options);
    for (int tick = 0; tick <= ticks; ++tick, play->step()) {
        const std::string& expected = outlooks[static_cast<std::size_t>(tick)];
        for (;;) {
            if (const std::string outlook = play->outlook(); outlook != expected)
                return fmt::format("tick {} has\n{}\nin place of\n{}", tick, outlook, expected);
            if (!random.one_in(4))
                break;
            try {
                Json doc = play->save();
                if (random.one_in(4))
                    doc = Json::parse(doc.dump());
                if (random.one_in(2))
                    play = std::make_unique<Play>(seed, options);
                play->run(random.below(3));
                play->saves().load(doc);
                ++outcomes.exact;
            } catch (const Error& error) {
                if (!is_late_refusal(error) &&
                    !std::string_view{error.what()}.starts_with("costate: save was refused"))
                    throw;
                outcomes.refusals.push_back(
                    fmt::format("seed {}, tick {}: {}", seed, tick, error.what()));
                play = std::make_unique<Play>(seed, options);
                play->run(tick);
            }
        }
        if (options.rewinds && random.one_in(4)) {
            const Snapshot snapshot = play->rewind->snapshot();
            play->run(1 + random.below(3));
            play->rewind->restore(snapshot);
        }
    }
    return {};
}

TEST_CASE("a random program that is saved, loaded and rewound goes on as it would have") {
    Outcomes outcomes;
    for (const Word seed : random_programs::seeds(4)) {
        CAPTURE(seed);
        std::string difference;
        CHECK_NOTHROW(difference = compare_plays(seed, outcomes));
        CAPTURE(difference);
        CHECK(difference.empty());
    }
    // At most one save in twenty is refused.
    CAPTURE(outcomes.refusals);
    CHECK(outcomes.exact > 19 * outcomes.refusals.size());
}

State careless(Game& game) {
    try {
        Machine{}.go(wander, game, 0U);
    } catch (const Error&) {
        ++game.tally;
    }
    co_await never();
}

TEST_CASE("a state that has caught what a call threw is not saved, since a replay skips the call") {
    Play play{1};
    play.saves().states<careless>();
    play.game().machines[0] = play.clock.spawn(careless, play.game());
    REQUIRE(play.game().tally == 1);
    CHECK_THROWS_WITH(play.save(), Catch::Matchers::ContainsSubstring("has caught an exception"));
}

TEST_CASE("a damaged save is refused and changes nothing, or gives a game that runs") {
    std::size_t accepted = 0;
    std::size_t refused = 0;
    for (const Word seed : random_programs::seeds(10)) {
        Play source{seed, {.has_marks = true}};
        source.saves().allow_restarts();
        source.run(15);
        const Json whole = source.save();
        Random random{seed};
        for (int round = 0; round < 10; ++round) {
            CAPTURE(seed, round);
            Json doc = whole;
            for (int changes = 1 + random.below(2); changes > 0; --changes)
                damage(doc, random);
            Play play{seed};
            play.run(2);
            if (round % 2 == 0)
                play.saves().allow_restarts();
            bool was_accepted = false;
            if (const char* rule = try_load(play, doc, &was_accepted))
                FAIL(rule);
            ++(was_accepted ? accepted : refused);
        }
    }
    CHECK(accepted > 0);
    CHECK(refused > 0);
}

TEST_CASE("reading the first member of an empty roster, as a damaged replay may, is an error") {
    const Play play{1};
    CHECK_THROWS_WITH(play.game().units.begin()->hp,
                      Catch::Matchers::ContainsSubstring("the end of a Roster"));
}

/// No allocation on the heap is as large, but for an arena's pages.
constexpr std::size_t large = detail::page_size;

/// Runs `action` with the arena's `granted`-th allocation failing, and for some seeds all the later
/// ones too. Returns whether it got that far. The heap is spared, since JSON's destructor needs it.
template <class Action>
bool run_short(Play& play, Word seed, std::size_t granted, Action action) {
    detail::Access::target(play.clock)->before_each_allocation([] {
        operator delete(operator new(large));
    });
    random_programs::heap::impose({large, granted, seed % 2 == 0 ? 1 : ~std::size_t{0}});
    try {
        action();
    } catch (const std::exception&) { // NOLINT(bugprone-empty-catch): what follows is the test.
    }
    detail::Access::target(play.clock)->before_each_allocation(nullptr);
    return random_programs::heap::relieve() > 0;
}

TEST_CASE("after the arena has run out in a play or a load, a whole save loads exactly") {
    // With the default count, every fifth allocation is tried. With five times that, all are.
    const std::size_t stride = std::max<std::size_t>(500 / random_programs::seeds().size(), 1);
    std::size_t points = 0;
    for (const Word seed : random_programs::seeds(51)) {
        Play play{seed};
        play.run(8);
        const Json doc = play.save();
        const std::string at_save = play.outlook();
        play.run(2);
        const std::string later = play.outlook();

        for (const bool loads : {false, true}) {
            bool was_short = true;
            for (auto granted = static_cast<std::size_t>(seed % stride); was_short;
                 granted += stride, ++points) {
                CAPTURE(seed, loads, granted);
                play.saves().load(doc);
                REQUIRE(play.outlook() == at_save);
                bool has_loaded = false;
                was_short = run_short(play, seed, granted, [&] {
                    if (loads)
                        has_loaded = play.saves().load(doc).empty();
                    else
                        play.run(2);
                });
                play.run(2);
                if (has_loaded)
                    REQUIRE(play.outlook() == later);
                REQUIRE(survives_saving(play));
            }
        }
    }
    CHECK(points > 2);
}

} // namespace
} // namespace random_game
