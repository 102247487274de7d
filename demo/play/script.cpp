#include "play/script.hpp"

#include "play/errors.hpp"
#include "play/files.hpp"
#include "play/time.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace demo {
namespace {

constexpr std::string_view form = "a line reads like '1.5 press left'";
constexpr std::string_view blanks = " \t\v\f";

/// Lower case, with `\n` for every line end and a space for every invisible mark.
std::string tidy(std::string_view text) {
    std::string plain;
    plain.reserve(text.size());
    while (!text.empty()) {
        char letter = text[0];
        std::size_t used = 1;
        if (letter == '\r') {
            letter = '\n';
            used = text.starts_with("\r\n") ? 2 : 1;
        } else if (text.starts_with("\xef\xbb\xbf") || text.starts_with("\xc2\xa0")) {
            used = letter == '\xef' ? 3 : 2; // a byte order mark, or a no-break space
            letter = ' ';
        } else if (letter >= 'A' && letter <= 'Z') {
            letter = static_cast<char>(letter - 'A' + 'a');
        }
        plain += letter;
        text.remove_prefix(used);
    }
    return plain;
}

/// Removes and returns what comes before the first of `ends`.
std::string_view take_until(std::string_view& text, std::string_view ends) {
    const std::string_view taken = text.substr(0, text.find_first_of(ends));
    text.remove_prefix(std::min(taken.size() + 1, text.size()));
    return taken;
}

std::string_view take_word(std::string_view& line) {
    line.remove_prefix(std::min(line.find_first_not_of(blanks), line.size()));
    return take_until(line, blanks);
}

std::chrono::nanoseconds to_time(std::string_view word) {
    const auto time = parse_seconds(word);
    if (!time && word.starts_with('-') && parse_seconds(word.substr(1)))
        throw UsageError(fmt::format("the time {} is negative; scripts start at 0", quote(word)));
    if (!time)
        throw UsageError(fmt::format("{} is not a time in seconds; {}", quote(word), form));
    if (*time > latest_time)
        throw UsageError(fmt::format("the time {} is past the limit of {} seconds", quote(word),
                                     latest_time.count()));
    return *time;
}

bool to_down(std::string_view word) {
    if (word.empty())
        throw UsageError(fmt::format("'press' or 'release' is missing after the time; {}", form));
    if (word != "press" && word != "release")
        throw UsageError(fmt::format("{} is not 'press' or 'release'; {}", quote(word), form));
    return word == "press";
}

Action to_action(std::string_view word) {
    if (word.empty())
        throw UsageError(fmt::format("the action is missing; {}", form));
    for (std::size_t i = 0; i < action_count; ++i)
        if (action_names[i] == word)
            return static_cast<Action>(i);
    throw UsageError(fmt::format("{} is not an action; --help lists them", quote(word)));
}

void parse_line(std::string_view line, std::size_t number, Script& script) {
    const std::string_view time = take_word(line);
    if (time.empty())
        return;
    script.push_back({to_time(time), to_down(take_word(line)), to_action(take_word(line)), number});
    if (const std::string_view extra = take_word(line); !extra.empty())
        throw UsageError(fmt::format("{} follows the action; give each action its own line, and "
                                     "start a comment with #",
                                     quote(extra)));
}

} // namespace

Script parse_script(std::string_view text, std::string_view file) {
    const std::string plain = tidy(decode_text(text, file));
    std::string_view rest = plain;
    Script script;
    for (std::size_t number = 1; !rest.empty(); ++number) {
        std::string_view line = take_until(rest, "\n");
        try {
            parse_line(take_until(line, "#"), number, script);
        } catch (const UsageError& error) {
            throw UsageError(fmt::format("{}:{}: {}", file, number, error.what()));
        }
    }
    std::ranges::sort(script, {}, [](const Command& c) { return std::pair{c.at, c.line}; });
    return script;
}

Script read_script(const std::string& file) {
    const std::string text = read_file(file, largest_script + 1);
    if (text.size() > largest_script)
        throw UsageError(fmt::format("{}: the script is larger than the limit of {} MiB", file,
                                     largest_script >> 20U));
    return parse_script(text, file);
}

} // namespace demo
