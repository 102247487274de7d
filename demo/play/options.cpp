#include "play/options.hpp"

#include "play/errors.hpp"
#include "play/files.hpp"
#include "play/time.hpp"

// With <regex>, cxxopts takes much longer to compile.
#define CXXOPTS_NO_REGEX
#include <cxxopts.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>

namespace demo {
namespace {

constexpr int largest_swarm = 1'000'000;

struct FileOption {
    const char* name;
    std::string Options::* path;
    bool written;
};

constexpr std::array<FileOption, 8> file_options{{{"script", &Options::script, false},
                                                  {"font", &Options::font, false},
                                                  {"load", &Options::load, false},
                                                  {"save", &Options::save, true},
                                                  {"record", &Options::record, true},
                                                  {"screenshot", &Options::screenshot, true},
                                                  {"diagram", &Options::diagram, true},
                                                  {"trace", &Options::trace, true}}};

const SceneEntry& to_scene(std::string_view name) {
    std::string names;
    for (const SceneEntry& scene : catalogue()) {
        if (scene.name == name)
            return scene;
        names.append(names.empty() ? "" : ", ").append(scene.name);
    }
    throw UsageError(fmt::format("{} is not a scene; the scenes are {}", quote(name), names));
}

int to_number(std::string_view option, std::string_view text, int most) {
    int number = 0;
    const char* stop = std::from_chars(text.data(), text.data() + text.size(), number).ptr;
    if (stop != text.data() + text.size() || number < 1 || number > most)
        throw UsageError(fmt::format("--{} needs a whole number from 1 to {}, not {}", option, most,
                                     quote(text)));
    return number;
}

std::chrono::nanoseconds to_seconds(std::string_view text) {
    const auto time = parse_seconds(text);
    if (!time || *time > latest_time)
        throw UsageError(fmt::format("--seconds needs a time from 0 to {}, such as 2.5, not {}",
                                     latest_time.count(), quote(text)));
    return *time;
}

/// Every value is read as text, so that each mistake gets a message that names its fix.
cxxopts::ParseResult split_arguments(const std::vector<std::string>& arguments) {
    cxxopts::Options parser{"costate-demo"};
    auto add = parser.allow_unrecognised_options().add_options();
    for (const char* name : {"headless", "inspect", "debug", "h,help", "version"})
        add(name, "", cxxopts::value<std::string>()->implicit_value(""));
    for (const char* name : {"fps", "count", "seconds"})
        add(name, "", cxxopts::value<std::string>());
    for (const FileOption& file : file_options)
        add(file.name, "", cxxopts::value<std::string>());

    std::vector<const char*> argv{"costate-demo"};
    for (const std::string& argument : arguments)
        argv.push_back(argument.c_str());
    argv.push_back("--"); // A last option that lacks its value takes this, and `set_value` objects.
    return parser.parse(static_cast<int>(argv.size()), argv.data());
}

void set_value(Options& options, std::string_view name, std::string_view value) {
    const auto file = std::ranges::find(file_options, name, &FileOption::name);
    const bool is_file = file != file_options.end();
    if (!is_file && name != "fps" && name != "count" && name != "seconds") {
        if (!value.empty())
            throw UsageError(fmt::format("--{} takes no value", name));
    } else if (value.empty() || value.starts_with("--"))
        throw UsageError(
            fmt::format("--{} needs {} after it", name, is_file ? "a file" : "a number"));
    else if (is_file)
        options.*file->path = value;
    else if (name == "fps")
        options.fps = to_number(name, value, most_fps);
    else if (name == "count")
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

Options parse_options(const std::vector<std::string>& arguments) {
    const cxxopts::ParseResult given = split_arguments(arguments);
    Options options;
    options.headless = given.count("headless") > 0;
    options.inspect = given.count("inspect") > 0;
    options.debug = given.count("debug") > 0;
    options.help = given.count("help") > 0;
    options.version = given.count("version") > 0;
    for (const cxxopts::KeyValue& option : given.arguments())
        set_value(options, option.key(), option.value());
    for (const std::string& word : given.unmatched()) {
        if (word.starts_with('-'))
            throw UsageError(fmt::format("{} is not an option; --help lists them", quote(word)));
        if (&word != &given.unmatched().front())
            throw UsageError(fmt::format("{} comes after the scene '{}'; name one scene only",
                                         quote(word), options.scene->name));
        options.scene = &to_scene(word);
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
                throw UsageError(fmt::format("--{} and --{} both name {}; give each its own file",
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
                fmt::format("this play needs it for --{}; give that another file", file.name));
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
  --debug            Start with the debugger shown
  --count N          Bombs and flytraps in the swarm (20000)
  --font FILE        Draw text with this font
  --help, --version

In a window:
  Tab next scene   R restart   P pause   . one tick   - slower   + faster
  F1 inspector (click to pick a character)   F2 debugger   Esc quit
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
