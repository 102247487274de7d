#include "play/session.hpp"

#include "play/errors.hpp"
#include "play/saver.hpp"
#include "play/time.hpp"

#include <costate/inspect.hpp>
#include <fmt/format.h>

#include <utility>

namespace demo {
namespace {

constexpr auto epilogue = 10s; // played headless after the script's last line

Script load_script(const Options& options) {
    if (options.script.empty())
        return options.headless && options.load.empty() ? parse_script(options.scene->tour, "tour")
                                                        : Script{};
    Script script = read_script(options.script);
    check_actions(script, options.script, *options.scene, !options.load.empty());
    return script;
}

std::string quick_save_file(const SceneEntry& entry) {
    return fmt::format("{}.save", entry.name);
}

/// What `action` gives, or the message of the `std::runtime_error` that it throws.
template <class Function>
Session::Outcome outcome_of(std::string_view verb, const std::string& path, Function action) {
    try {
        return {false, action()};
    } catch (const SaveError& error) {
        return {true, fmt::format("cannot {} {}: {}", verb, path, error.what())};
    } catch (const std::runtime_error& error) {
        return {true, error.what()};
    }
}

} // namespace

/// All that a restart or a load throws away.
struct Session::Play {
    Scheduler scheduler;
    Transcript transcript{scheduler};
    std::optional<Trace> trace;
    std::unique_ptr<Scene> scene;
    std::optional<Saver> saver;
    /// Those that were down in the save that it was loaded from, and have not been pressed since.
    HeldActions saved_keys{};
};

Session::Session(Options options, Print print, Prepare prepare)
    : options_(std::move(options)), print_(std::move(print)), prepare_(std::move(prepare)),
      script_(load_script(options_)), pace_(wall_clock_, options_.fps) {
    check_files(options_);
    if (options_.seconds)
        last_tick_ = first_tick_from(*options_.seconds, options_.fps);
    else if (options_.headless)
        last_tick_ =
            first_tick_from((script_.empty() ? 0s : script_.back().at) + epilogue, options_.fps);
    if (!options_.load.empty()) {
        try {
            // A script can carry on with the save's keys, and a recording is to be a script.
            const bool is_scripted = !options_.script.empty() || !options_.record.empty();
            load_game(*options_.scene, read_save(options_.load),
                      is_scripted ? Keys::as_saved : Keys::held_now);
        } catch (const SaveError& error) {
            throw UsageError(fmt::format("cannot load {}: {}", options_.load, error.what()));
        }
    }
    if (!options_.record.empty())
        recording_.emplace(options_.record)
            .write(
                fmt::format("# Replay with: costate-demo {} --fps {} --count {}{} --script FILE\n",
                            options_.scene->name, options_.fps, options_.count,
                            options_.load.empty() ? "" : " --load SAVE"));
    if (options_.load.empty())
        start(*options_.scene);
}

Session::~Session() = default;

void Session::make_scene(Play& play, const SceneEntry& entry) const {
    play.scene = entry.make({play.scheduler, play.transcript, options_.fps, options_.count});
    if (entry.saving != nullptr)
        play.saver.emplace(entry, play.scheduler, *play.scene);
}

void Session::watch_play() {
    if (!options_.diagram.empty() || !options_.trace.empty())
        play_->trace.emplace(play_->scheduler);
    if (prepare_)
        prepare_(play_->scheduler);
}

void Session::start(const SceneEntry& entry) {
    entry_ = &entry;
    play_ = std::make_unique<Play>();
    watch_play();
    make_scene(*play_, entry);
    play_->scene->start();

    // A key that is still down is down in the new scene too.
    for (std::size_t i = 0; i < action_count; ++i) {
        const auto action = static_cast<Action>(i);
        held_[i] = held_[i] && entry.has(action);
        if (held_[i])
            play_->scene->feed(action, true);
    }
    print_(play_->transcript.take());
}

std::string Session::save_game() const {
    if (!play_->saver)
        throw SaveError(fmt::format("the {} cannot be saved", entry_->name));
    HeldActions down = held_;
    for (std::size_t i = 0; i < action_count; ++i)
        down[i] = down[i] || play_->saved_keys[i];
    return play_->saver->save(down);
}

// A new play takes the save, so the old one is whole if that fails, and its rewind goes with it.
std::size_t Session::load_game(const SceneEntry& entry, const std::string& save, Keys keys) {
    auto loaded = std::make_unique<Play>();
    make_scene(*loaded, entry);
    const Saver::Loaded found =
        loaded->saver->load(save, keys == Keys::held_now ? std::optional{held_} : std::nullopt);
    (void)loaded->transcript.take(); // what a held key has started

    entry_ = &entry;
    play_ = std::move(loaded);
    latest_saves_[&entry] = save;
    watch_play();
    for (const std::string& problem : found.problems)
        tell(problem);
    for (const Action action : entry.actions) {
        const bool was_down = found.held[index_of(action)];
        play_->saved_keys[index_of(action)] = was_down && !held(action);
        if (!was_down && held(action))
            play_->scene->feed(action, true);
    }
    return found.problems.size();
}

void Session::release_saved_keys() {
    for (const Action action : entry_->actions)
        if (std::exchange(play_->saved_keys[index_of(action)], false))
            play_->scene->feed(action, false);
    print_(play_->transcript.take());
}

Session::Outcome Session::quick_save() {
    const std::string path = quick_save_file(*entry_);
    const Outcome outcome = outcome_of("write", path, [&] {
        std::string save = save_game();
        check_quick_save(options_, path);
        replace_file(path, save);
        latest_saves_[entry_] = std::move(save);
        return "Saved " + path;
    });
    if (!outcome.failed)
        record(Action::save, true);
    return outcome;
}

Session::Outcome Session::quick_load() {
    const std::string path = quick_save_file(*entry_);
    const Outcome outcome = outcome_of("load", path, [&] {
        if (!play_->saver)
            throw SaveError(fmt::format("the {} cannot be saved", entry_->name));
        const std::string save = read_save(path);
        const auto latest = latest_saves_.find(entry_);
        if (recording_ && (latest == latest_saves_.end() || latest->second != save))
            throw SaveError("it is from another play, so the recording could not replay it; start "
                            "with --load instead");
        const bool is_exact = load_game(*entry_, save, Keys::held_now) == 0;
        return "Loaded " + path + (is_exact ? "" : ", with problems that the terminal lists");
    });
    if (!outcome.failed) {
        record(Action::load, true);
        release_saved_keys();
    }
    return outcome;
}

void Session::record(Action action, bool down) {
    fed_since_tick_ = true;
    if (recording_)
        recording_->write(fmt::format("{} {} {}\n", start_of_tick(ticks_, options_.fps),
                                      down ? "press" : "release", name_of(action)));
}

void Session::feed(Action action, bool down) {
    if (finished() || !entry_->has(action) || held(action) == down ||
        (action == Action::load && !latest_saves_.contains(entry_)))
        return;
    record(action, down);
    // The first three kinds are never held, so a script need not release them.
    if (starts_scene(action)) {
        start(entry_->after(action));
    } else if (action == Action::save) {
        latest_saves_[entry_] = save_game();
    } else if (action == Action::load) {
        load_game(*entry_, latest_saves_.at(entry_), Keys::held_now);
        release_saved_keys();
    } else {
        held_[index_of(action)] = down;
        // A key that was down in the save just stays down.
        if (!std::exchange(play_->saved_keys[index_of(action)], false))
            play_->scene->feed(action, down);
        print_(play_->transcript.take());
    }
}

void Session::step() {
    if (finished())
        return;
    for (; next_line_ < script_.size(); ++next_line_) {
        const Command& command = script_[next_line_];
        if (first_tick_from(command.at, options_.fps) > ticks_)
            break;
        feed(command.action, command.down);
    }
    release_saved_keys();
    play_->scene->tick();
    ++ticks_;
    fed_since_tick_ = false;
    print_(play_->transcript.take());
}

void Session::play_to_end() {
    while (!finished())
        step();
}

void Session::save() {
    // A replay feeds a line only before a tick.
    if (recording_ && fed_since_tick_)
        step();
    if (recording_)
        recording_->write(fmt::format("# To stop where it did: --seconds {}\n",
                                      start_of_tick(ticks_, options_.fps)));
    if (!options_.diagram.empty())
        Output{options_.diagram}.write(
            options_.diagram.ends_with(".dot") ? to_dot(*play_->trace) : to_mermaid(*play_->trace));
    if (!options_.trace.empty())
        Output{options_.trace}.write(to_chrome_trace(*play_->trace));
    if (options_.save.empty())
        return;
    const Outcome outcome = outcome_of("write", options_.save, [&] {
        replace_file(options_.save, save_game());
        return std::string{};
    });
    if (outcome.failed)
        throw std::runtime_error(outcome.message);
}

const Scene& Session::scene() const {
    return *play_->scene;
}

Duration Session::now() const {
    return play_->scheduler.now();
}

} // namespace demo
