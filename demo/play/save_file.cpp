#include "play/save_file.hpp"

#include "play/errors.hpp"
#include "play/files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <sstream>

namespace demo {
namespace {

constexpr std::string_view save_mark = "costate-demo save ";
constexpr int save_version = 1;

std::string checksum_of(std::string_view text) {
    std::uint64_t sum = 0xcbf29ce484222325U;
    for (const char byte : text)
        sum = (sum ^ static_cast<unsigned char>(byte)) * 0x100000001b3U;
    return fmt::format("{:016x}", sum);
}

} // namespace

std::string seal_save(std::string_view scene, std::string_view game) {
    return fmt::format("{}{} {} {}\n{}\n", save_mark, save_version, scene, checksum_of(game), game);
}

std::string_view open_save(std::string_view scene, std::string_view text) {
    // A file that ends inside the mark has been cut short.
    if (!save_mark.starts_with(text.substr(0, save_mark.size())))
        throw SaveError("it is not a save; F5 and --save write those");
    text.remove_prefix(std::min(save_mark.size(), text.size()));
    const std::string_view first_line = text.substr(0, text.find('\n'));
    std::string_view game = text.substr(std::min(first_line.size() + 1, text.size()));
    game = game.substr(0, game.find_last_not_of("\r\n") + 1);

    int version = 0;
    std::string saved_scene;
    std::string checksum;
    std::istringstream{std::string{first_line}} >> version >> saved_scene >> checksum;
    if (version > save_version)
        throw SaveError(fmt::format("it has version {}, and this demo reads up to {}; use a newer "
                                    "demo",
                                    version, save_version));
    if (version < 1 || checksum != checksum_of(game))
        throw SaveError("it is damaged or cut short");
    if (saved_scene != scene)
        throw SaveError(fmt::format("it is a save of the scene {}, not of '{}'; load it in its own",
                                    quote(saved_scene), scene));
    return game;
}

std::string read_save(const std::string& path) {
    const std::string text = read_file(path, largest_save + 1);
    if (text.size() > largest_save)
        throw SaveError(fmt::format("it is larger than the limit of {} MiB", largest_save >> 20U));
    return decode_text(text, path);
}

} // namespace demo
