#include "play/options.hpp"

#include "play/errors.hpp"
#include "play/files.hpp"
#include "play/time.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>

namespace demo {
namespace {

constexpr int largest_swarm = 1'000'000;

struct Switch {
    std::string_view name;
    bool Options::* value;
};

constexpr std::array<Switch, 5> switches{{{"--headless", &Options::headless},
                                          {"--inspect", &Options::inspect},
                                          {"--help", &Options::help},
                                          {"-h", &Options::help},
                                          {"--version", &Options::version}}};

struct FileOption {
    std::string_view name;
    std::string Options::* path;
    bool written;
};

constexpr std::array<FileOption, 8> file_options{{{"--script", &Options::script, false},
                                                  {"--font", &Options::font, false},
                                                  {"--load", &Options::load, false},
                                                  {"--save", &Options::save, true},
                                                  {"--record", &Options::record, true},
                                                  {"--screenshot", &Options::screenshot, true},
                                                  {"--diagram", &Options::diagram, true},
                                                  {"--trace", &Options::trace, true}}};

template <class Table>
const typename Table::value_type* find_named(const Table& table, std::string_view name) {
    for (const auto& row : table)
        if (row.name == name)
            return &row;
    return nullptr;
}

const SceneEntry& to_scene(std::string_view name) {
    if (const SceneEntry* scene = find_named(catalogue(), name))
        return *scene;
    std::string names;
    for (const SceneEntry& scene : catalogue())
        names.append(names.empty() ? "" : ", ").append(scene.name);
    throw UsageError(fmt::format("{} is not a scene; the scenes are {}", quote(name), names));
}

int to_number(std::string_view option, std::string_view text, int most) {
    int number = 0;
    const char* stop = std::from_chars(text.data(), text.data() + text.size(), number).ptr;
    if (stop != text.data() + text.size() || number < 1 || number > most)
        throw UsageError(
            fmt::format("{} needs a whole number from 1 to {}, not {}", option, most, quote(text)));
    return number;
}

std::chrono::nanoseconds to_seconds(std::string_view text) {
    const auto time = parse_seconds(text);
    if (!time || *time > latest_time)
        throw UsageError(fmt::format("--seconds needs a time from 0 to {}, such as 2.5, not {}",
                                     latest_time.count(), quote(text)));
    return *time;
}

void set_value(Options& options, std::string_view name, std::string_view value) {
    const FileOption* file = find_named(file_options, name);
    if (file == nullptr && name != "--fps" && name != "--count" && name != "--seconds")
        throw UsageError(fmt::format("{} is not an option; --help lists them", quote(name)));
    if (value.empty())
        throw UsageError(fmt::format("{} needs {} after it", name, file ? "a file" : "a number"));
    if (file != nullptr)
        options.*file->path = value;
    else if (name == "--fps")
        options.fps = to_number(name, value, most_fps);
    else if (name == "--count")
        options.count = to_number(name, value, largest_swarm);
    else
        options.seconds = to_seconds(value);
}

void check_endings(const Options& options) {
    const std::string& diagram = options.diagram;
    if (!diagram.empty() && !diagram.ends_with(".dot") && !diagram.ends_with(".mmd"))
        throw UsageError("--diagram needs a file that ends in .dot (Graphviz) or .mmd (Mermaid)");
    if (!options.screenshot.empty() && !options.screenshot.ends_with(".png"))
        throw UsageError("--screenshot needs a file that ends in .png");
}

void check_saves(const Options& options) {
    if (options.scene->saving == nullptr && !(options.save.empty() && options.load.empty()))
        throw UsageError(fmt::format("the {} cannot be saved; leave out {}, or name another scene",
                                     options.scene->name,
                                     options.save.empty() ? "--load" : "--save"));
}

/// A save may replace the one that was loaded, unless a recording starts from that.
bool is_save_replaceable(const Options& options, const FileOption& file) {
    return file.path == &Options::save || (file.path == &Options::load && options.record.empty());
}

} // namespace

Options parse_options(std::span<const std::string_view> arguments) {
    Options options;
    bool scene_named = false;
    for (std::size_t i = 0; i < arguments.size(); ++i) {
        const std::string_view argument = arguments[i];
        const std::string_view name = argument.substr(0, argument.find('='));
        if (!argument.starts_with('-')) {
            if (scene_named)
                throw UsageError(fmt::format("{} comes after the scene '{}'; name one scene only",
                                             quote(argument), options.scene->name));
            options.scene = &to_scene(argument);
            scene_named = true;
        } else if (const Switch* flag = find_named(switches, name)) {
            if (name != argument)
                throw UsageError(fmt::format("{} takes no value", name));
            options.*flag->value = true;
        } else if (name != argument) {
            set_value(options, name, argument.substr(name.size() + 1));
        } else {
            const bool given = i + 1 < arguments.size() && !arguments[i + 1].starts_with("--");
            set_value(options, name, given ? arguments[++i] : std::string_view{});
        }
    }
    check_endings(options);
    check_saves(options);
    return options;
}

void check_files(const Options& options) {
    for (const FileOption& output : file_options) {
        const std::string& path = options.*output.path;
        if (!output.written || path.empty())
            continue;
        const bool is_save = output.path == &Options::save;
        for (const FileOption* other = file_options.data(); other != &output; ++other)
            if (!(options.*other->path).empty() && same_file(path, options.*other->path) &&
                !(is_save && is_save_replaceable(options, *other)))
                throw UsageError(fmt::format("{} and {} both name {}; give each its own file",
                                             other->name, output.name, path));
        if (is_save)
            check_replaceable(path);
        else
            check_writable(path);
    }
}

void check_quick_save(const Options& options, const std::string& path) {
    for (const FileOption& file : file_options)
        if (!(options.*file.path).empty() && same_file(path, options.*file.path) &&
            !is_save_replaceable(options, file))
            throw SaveError(
                fmt::format("this play needs it for {}; give that another file", file.name));
}

std::string help_text() {
    std::string text = R"(Usage: costate-demo [scene] [options]

Small games whose characters are costate coroutines. Prints a line for each state
entered and each thing said.

Options:
  --headless         No window: play the script, or the scene's tour, at full speed
  --script FILE      Feed lines such as '1.5 press left' and '2 release left'
  --record FILE      Write what is played as a script
  --save FILE        Save the game as the play ends
  --load FILE        Start from a save of the same scene, with no tour
  --fps N            Ticks a second (60)
  --seconds S        Stop after S seconds (headless: 10 after the script's last line)
  --screenshot FILE  Save the last frame as a .png; needs a display
  --diagram FILE     Save the state diagram of the play, as .dot or .mmd
  --trace FILE       Save the play's timeline, for Perfetto
  --inspect          Start with the inspector shown
  --count N          Bombs and flytraps in the swarm (20000)
  --font FILE        Draw text with this font
  --help, --version

In a window:
  Tab next scene   R restart   P pause   . one tick   - slower   + faster
  F1 inspector (click to pick a character)   Esc quit
  F5 save to SCENE.save in the current folder   F9 load it

Scenes, and their actions (all have restart, next_scene and keep_scene too,
and all but the swarm have save and load):
)";
    for (const SceneEntry& scene : catalogue())
        text +=
            fmt::format("  {:8} {}\n{:11}{}\n", scene.name, scene.subject, "", scene.action_list());
    return text;
}

} // namespace demo
