#include "play/session.hpp"

#include "play/time.hpp"

#include <costate/inspect.hpp>
#include <fmt/format.h>

#include <utility>

namespace demo {
namespace {

constexpr auto epilogue = 10s;     // played headless after the script's last line
constexpr auto frame_jitter = 1ms; // how far a frame's timestamp may be off

Script load_script(const Options& options) {
    if (options.script.empty())
        return options.headless ? parse_script(options.scene->tour, "tour") : Script{};
    Script script = read_script(options.script);
    check_actions(script, options.script, *options.scene);
    return script;
}

} // namespace

/// All that a restart throws away.
struct Session::Play {
    Scheduler scheduler;
    Transcript transcript{scheduler};
    std::optional<Trace> trace;
    std::unique_ptr<Scene> scene;
};

Session::Session(Options options, Print print, Prepare prepare)
    : options_(std::move(options)), print_(std::move(print)), prepare_(std::move(prepare)),
      script_(load_script(options_)), pace_(wall_clock_, options_.fps) {
    check_files(options_);
    pace_.set_jitter(frame_jitter);
    if (options_.seconds)
        last_tick_ = first_tick_from(*options_.seconds, options_.fps);
    else if (options_.headless)
        last_tick_ =
            first_tick_from((script_.empty() ? 0s : script_.back().at) + epilogue, options_.fps);
    if (!options_.record.empty())
        recording_.emplace(options_.record)
            .write(fmt::format("# Replay with: costate-demo {} --fps {} --count {} --script FILE\n",
                               options_.scene->name, options_.fps, options_.count));
    start(*options_.scene);
}

Session::~Session() = default;

void Session::start(const SceneEntry& entry) {
    entry_ = &entry;
    play_ = std::make_unique<Play>();
    if (!options_.diagram.empty() || !options_.trace.empty())
        play_->trace.emplace(play_->scheduler);
    if (prepare_)
        prepare_(play_->scheduler);
    play_->scene = entry.make({play_->scheduler, play_->transcript, options_.fps, options_.count});

    // A key that is still down is down in the new scene too.
    for (std::size_t i = 0; i < action_count; ++i) {
        const auto action = static_cast<Action>(i);
        held_[i] = held_[i] && entry.has(action);
        if (held_[i])
            play_->scene->feed(action, true);
    }
    print_(play_->transcript.take());
}

void Session::feed(Action action, bool down) {
    if (finished() || !entry_->has(action) || held(action) == down)
        return;
    fed_since_tick_ = true;
    if (recording_)
        recording_->write(fmt::format("{} {} {}\n", start_of_tick(ticks_, options_.fps),
                                      down ? "press" : "release", name_of(action)));
    if (starts_scene(action)) {
        // These are never held, so a script need not release them.
        start(entry_->after(action));
        return;
    }
    held_[index_of(action)] = down;
    play_->scene->feed(action, down);
    print_(play_->transcript.take());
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
}

const Scene& Session::scene() const {
    return *play_->scene;
}

Duration Session::now() const {
    return play_->scheduler.now();
}

} // namespace demo
