#include "view/font.hpp"

#include "play/errors.hpp"

#include <algorithm>
#include <array>
#include <cstdio>

namespace demo {
namespace {

constexpr std::array system_fonts{"/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf",
                                  "/usr/share/fonts/dejavu-sans-fonts/DejaVuSans.ttf",
                                  "/usr/share/fonts/dejavu/DejaVuSans.ttf",
                                  "/usr/share/fonts/TTF/DejaVuSans.ttf",
                                  "/usr/share/fonts/truetype/liberation/LiberationSans-Regular.ttf",
                                  "/usr/share/fonts/truetype/noto/NotoSans-Regular.ttf",
                                  "/usr/share/fonts/noto/NotoSans-Regular.ttf",
                                  "/usr/local/share/fonts/dejavu/DejaVuSans.ttf",
                                  "/System/Library/Fonts/Supplemental/Arial.ttf",
                                  "C:/Windows/Fonts/segoeui.ttf"};

bool open_font(sf::Font& font, const std::string& path) {
    // Looks first, because SFML prints a complaint about each file that is not there.
    std::FILE* file = std::fopen(path.c_str(), "rb");
    if (file == nullptr)
        return false;
    std::fclose(file);
#if SFML_VERSION_MAJOR >= 3
    return font.openFromFile(path);
#else
    return font.loadFromFile(path);
#endif
}

} // namespace

bool find_font(sf::Font& font, const std::string& chosen) {
    if (!chosen.empty() && !open_font(font, chosen))
        throw UsageError("cannot read " + chosen + " as a font; --font needs a .ttf or .otf file");
    if (!chosen.empty() ||
        std::ranges::any_of(system_fonts, [&](const char* path) { return open_font(font, path); }))
        return true;
    std::fputs("costate-demo: found no font, so there is no text; name one with --font\n", stderr);
    return false;
}

} // namespace demo
