#include "play/errors.hpp"
#include "play/files.hpp"
#include "play/options.hpp"
#include "play/session.hpp"
#include "view/display.hpp"
#include "view/window.hpp"

#include <costate/version.hpp>
#include <fmt/format.h>

#include <array>
#include <cstdio>
#include <exception>
#include <fstream>
#include <string>
#include <string_view>
#include <vector>

namespace demo {
namespace {

void play(Options options, const Session::Print& print) {
    const bool draws = !options.headless || !options.screenshot.empty();
    if (draws && open_display()) {
        play_on_display(options, print);
        return;
    }
    if (!options.headless)
        tell("there is no display to open, so this runs headless");
    options.headless = true;
    Session session{options, print};
    session.play_to_end();
    session.save();
    if (!options.screenshot.empty())
        throw std::runtime_error("cannot write " + options.screenshot +
                                 ": --screenshot needs a display; xvfb-run can give it one");
}

} // namespace
} // namespace demo

int main(int argc, char** argv) {
    try {
        // These take the places of any standard streams that are closed, so that no output file
        // does. Using such a stream still fails, since a folder can be neither read nor written.
        const std::array placeholders{std::ifstream{"/"}, std::ifstream{"/"}, std::ifstream{"/"}};
        const std::vector<std::string> arguments(argv + (argc > 0 ? 1 : 0), argv + argc);
        const demo::Options options = demo::parse_options(arguments);
        demo::Output out{stdout, "standard output"};
        if (options.help)
            out.write(demo::help_text());
        else if (options.version)
            out.write(fmt::format("costate-demo {}.{}.{}\n", COSTATE_VERSION_MAJOR,
                                  COSTATE_VERSION_MINOR, COSTATE_VERSION_PATCH));
        else
            demo::play(options, [&](std::string_view lines) { out.write(lines); });
        return 0;
    } catch (const demo::UsageError& error) {
        demo::tell(error.what());
        return 2;
    } catch (const std::exception& error) {
        demo::tell(error.what());
        return 1;
    }
}
