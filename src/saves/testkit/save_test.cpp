#include <costate/save_test.hpp>

#include "machine/tree.hpp"
#include "run/runner.hpp"
#include "saves/format.hpp"
#include "saves/testkit/mark_checks.hpp"
#include "saves/write/value_writer.hpp"
#include "schedule/call_scope.hpp"
#include "schedule/clocks.hpp"

#include <costate/inspect.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <ostream>
#include <vector>

namespace costate::testkit {

using namespace detail;

namespace {

using Found = std::optional<SaveFailure>;
using Game = std::unique_ptr<SavedGame>;

/// What two games must agree on after a tick.
struct Outlook {
    /// As text, in which NaN equals itself.
    std::string data;
    std::string tree;
    std::size_t effects = 0;
};

/// A save as it comes back from a file.
struct SaveFile {
    std::string doc;
    Json data;
};

std::string text_of(Json json) {
    escape_values(json);
    return json.dump();
}

SaveFailure failure_of(const SaveProblem& problem) {
    const std::string text = fmt::format("{}: {}", to_string(problem.kind), problem.text);
    const auto kind = SaveFailure::Kind::problem;
    return {kind, 0, problem.machine, problem.state, problem.file, problem.line, text};
}

/// Runs `action`, and gives what that gives or the `Error` that it throws.
template <class Action>
Found unless_refused(Action action) {
#ifdef COSTATE_EXCEPTIONS
    try {
        return action();
    } catch (const Error& error) {
        return SaveFailure{SaveFailure::Kind::refused, 0, {}, {}, {}, 0, error.what()};
    }
#else
    return action();
#endif
}

bool has_fields(SavedGame& game) {
    return Access::target(game.saves())->game != nullptr;
}

Found save_game(SavedGame& game, SaveFile& file) {
    return unless_refused([&]() -> Found {
        game.saves().allow_restarts();
        const SaveResult saved =
            has_fields(game) ? game.saves().save() : game.saves().save(game.names());
        file = {saved.doc.dump(), game.data()};
        return saved.problems.empty() ? Found{} : failure_of(saved.problems.front());
    });
}

Found load_game(SavedGame& game, const SaveFile& file) {
    return unless_refused([&]() -> Found {
        game.make_objects(file.data);
        const MarkChecks checks{game, 0};
        Saves& saves = game.saves();
        saves.allow_restarts();
        saves.restore_held_keys();
        const Json doc = Json::parse(file.doc);
        const std::vector<SaveProblem> problems =
            has_fields(game) ? saves.load(doc)
                             : saves.load(doc, game.names(), [&] { game.restore(file.data); });
        return problems.empty() ? checks.failure : failure_of(problems.front());
    });
}

/// The first line on which two texts differ.
std::string describe_trees(std::string_view first, std::string_view second) {
    const auto differ =
        static_cast<std::size_t>(std::ranges::mismatch(first, second).in1 - first.begin());
    const std::size_t begin = differ == 0 ? 0 : first.rfind('\n', differ - 1) + 1;
    const auto line_of = [begin](std::string_view text) {
        const std::string_view line = text.substr(begin, text.find('\n', begin) - begin);
        return line.substr(std::min(line.find_first_not_of(' '), line.size()));
    };
    return fmt::format("the live tree has \"{}\" in place of \"{}\"", line_of(second),
                       line_of(first));
}

std::string describe_data(const std::string& first, const std::string& second) {
    const Json expected = Json::parse(first);
    const Json changes = Json::diff(expected, Json::parse(second));
    if (changes.empty() || changes[0]["op"] != "replace")
        return fmt::format("the data differ by {}", changes.dump());
    const auto path = changes[0]["path"].get<std::string>();
    return fmt::format("the data have {} at \"{}\" in place of {}", changes[0]["value"].dump(),
                       path, expected.at(Json::json_pointer{path}).dump());
}

/// How `second` differs from `first`, or nothing.
std::string describe_difference(const Outlook& first, const Outlook& second) {
    if (first.data != second.data)
        return describe_data(first.data, second.data);
    if (first.effects != second.effects)
        return fmt::format("it has had {} effects in place of {}", second.effects, first.effects);
    return first.tree == second.tree ? "" : describe_trees(first.tree, second.tree);
}

/// Steps the game, if `tick` is given, and looks at it.
Outlook look_at(SavedGame& game, std::optional<int> tick) {
    const std::size_t before = game.effects();
    if (tick)
        game.step(*tick);
    return {text_of(game.data()), to_string(game.scheduler()), game.effects() - before};
}

/// Pauses all machines but one, and returns that one, if there is such.
MachineData* leave_alone(SavedGame& game, std::size_t place) {
    SchedulerData& scheduler = *Access::target(game.scheduler());
    const CallScope scope{Change::always(scheduler)};
    MachineData* alone = nullptr;
    std::size_t count = 0;
    scheduler.slots.find([&](MachineData& machine) {
        if (count++ == place) {
            alone = &machine;
        } else {
            need_own_clock(machine);
            machine.requested.pause = true;
            request_run(scope, machine);
        }
        return false;
    });
    return alone;
}

/// The frame of the machine's first wait that calls a function in each tick, else its state.
Frame* find_caller(const MachineData& machine) noexcept {
    Node* polled = find_node(machine.root, [](const Node& node) {
        return is_leaf(node) && (static_cast<const Wait&>(node).enrolled &
                                 (with_lane(update_lane) | with_lane(tween_lane)));
    });
    return polled ? &frame_at(*polled) : innermost_state(machine);
}

class SaveTest {
public:
    SaveTest(const std::function<Game()>& make_game, int ticks, const SaveTestOptions& options)
        : make_game_(make_game), ticks_(ticks), options_(options) {}

    Found run() {
        Found found = play_first_game();
        for (int tick = 0; !found && tick <= ticks_; tick += options_.every)
            found = load_and_compare(*make_game_(), files_[static_cast<std::size_t>(tick)], tick,
                                     options_.run_on);
        // Then each save is made by the game that the one before was loaded into.
        for (int tick = 0; !found && tick + options_.every <= ticks_; tick += options_.every) {
            const Game loaded = make_game_();
            SaveFile& file = files_.front();
            found = load_and_compare(*loaded, file, tick, options_.every);
            if (!found)
                found = at_tick(tick + options_.every, save_game(*loaded, file));
        }
        return found;
    }

private:
    static Found at_tick(int tick, Found found) {
        if (found)
            found->tick = tick;
        return found;
    }

    Found play_first_game() {
        const Game game = make_game_();
        MarkChecks checks{*game, options_.most_laps};
        for (int tick = 0; tick <= ticks_ + options_.run_on; ++tick) {
            outlooks_.push_back(look_at(*game, tick > 0 ? std::optional{tick} : std::nullopt));
            if (tick > ticks_)
                continue;
            checks.check_frames();
            SaveFile& file = files_.emplace_back();
            Found found = checks.failure;
            if (!found && tick % options_.every == 0)
                found = save_game(*game, file);
            if (found)
                return at_tick(tick, std::move(found));
        }
        return {};
    }

    /// Loads `file` into the new game `loaded`, and runs that on.
    Found load_and_compare(SavedGame& loaded, const SaveFile& file, int saved_at, int run_on) {
        if (Found found = load_game(loaded, file))
            return at_tick(saved_at, std::move(found));
        for (int tick = saved_at; tick <= saved_at + run_on; ++tick) {
            Outlook expected = outlooks_[static_cast<std::size_t>(tick)];
            if (tick == saved_at)
                expected.effects = 0;
            const std::string difference = describe_difference(
                expected, look_at(loaded, tick > saved_at ? std::optional{tick} : std::nullopt));
            if (difference.empty())
                continue;
            SaveFailure failure = explain(file, saved_at, tick);
            failure.kind = SaveFailure::Kind::difference;
            failure.text = fmt::format("after tick {} of the loaded game, {}. {}", tick, difference,
                                       failure.text);
            return at_tick(saved_at, std::move(failure));
        }
        return {};
    }

    /// The likeliest place of a difference in `tick`, with its fix as the text.
    SaveFailure explain(const SaveFile& file, int saved_at, int tick) {
        SaveFailure failure;
        const bool is_by_hand = !has_fields(*make_game_());
        if (tick == saved_at) {
            failure.text =
                is_by_hand
                    ? "See that restore assigns all that data gives, and skip code that makes "
                      "or destroys the game's objects while replaying()"
                    : "See that each from_json gives back what its to_json was given";
            return failure;
        }
        failure = blame(file, saved_at, tick);
        failure.text = is_by_hand
                           ? "Make a local Saved if it comes from the world, or is carried over a "
                             "checkpoint; or add what is missing to the game's data or names"
                           : "Add all that states read to fields, and reach members through their "
                             "roster. Make a local Saved if it is carried over a checkpoint, or if "
                             "what it has on the heap changes during a wait";
        return failure;
    }

    /// Finds the machine that makes the two games differ in `tick`, by running each alone in it.
    SaveFailure blame(const SaveFile& file, int saved_at, int tick) {
        constexpr std::size_t most_machines = 100;
        for (std::size_t place = 0; place < most_machines; ++place) {
            const Game first = make_game_();
            const Game loaded = make_game_();
            load_game(*loaded, file);
            for (int earlier = 1; earlier < tick; ++earlier) {
                first->step(earlier);
                if (earlier > saved_at)
                    loaded->step(earlier);
            }
            const MachineData* machine = leave_alone(*first, place);
            if (!machine || !leave_alone(*loaded, place))
                break;
            Frame* caller = find_caller(*machine);
            const SaveFailure waiting =
                caller ? failure_at(machine, *caller, {}, {}) : SaveFailure{};

            const MarkChecks in_first{*first, 0};
            const MarkChecks in_loaded{*loaded, 0};
            if (!describe_difference(look_at(*first, tick), look_at(*loaded, tick)).empty())
                return in_first.first_resumed.value_or(in_loaded.first_resumed.value_or(waiting));
        }
        return {};
    }

    const std::function<Game()>& make_game_;
    int ticks_;
    SaveTestOptions options_;
    /// Those of the first game, by tick.
    std::vector<Outlook> outlooks_;
    std::vector<SaveFile> files_;
};

} // namespace

Scheduler& SavedGame::scheduler() {
    return Access::target(saves())->catalogue.scheduler;
}

nlohmann::json SavedGame::data() {
    const SavesData& own = *Access::target(saves());
    if (!own.game)
        refuse("a SavedGame that saves by hand has no data. Override data, names and restore");
    const NameTable no_names;
    ValueWriter values{own, no_names, nullptr};
    Json json(Json::value_t::object);
    for (Holder* holder : own.game->present_holders()) {
        const std::span<void* const> addresses = own.game->locate(*holder);
        const ArenaScope outside{nullptr};
        if (holder->roster)
            json[holder->key()] = "member";
        for (std::size_t index = 0; index < addresses.size(); ++index) {
            if (const LayoutEntry& entry = holder->layout->entries[index]; entry.data)
                json[holder->key_of(index)] = values.value(*entry.type, addresses[index]);
        }
    }
    return json;
}

std::string to_string(const SaveFailure& failure) {
    if (failure.state.empty())
        return fmt::format("at tick {}: {}", failure.tick, failure.text);
    return fmt::format("at tick {}, in {} of machine '{}': {}", failure.tick,
                       describe({failure.state, failure.file, failure.line}), failure.machine,
                       failure.text);
}

std::ostream& operator<<(std::ostream& out, const SaveFailure& failure) {
    return out << to_string(failure);
}

std::optional<SaveFailure> save_test(const std::function<std::unique_ptr<SavedGame>()>& make_game,
                                     int ticks, const SaveTestOptions& options) {
    if (ticks < 0 || options.run_on < 0 || options.every < 1) {
        refuse("save_test was given a negative number of ticks or run_on, or an `every` below 1. "
               "Check the arithmetic that gives them");
    }
    return SaveTest{make_game, ticks, options}.run();
}

} // namespace costate::testkit
