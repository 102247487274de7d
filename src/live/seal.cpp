#include "live/seal.hpp"

#include "live/files.hpp"

#include <costate/error.hpp>

#include <algorithm>
#include <charconv>

namespace costate::detail::live {
namespace {

/// The seal's last line is this, and then the size of the file without the seal.
constexpr std::string_view end_mark = "\ncostate-seal ";

std::string_view take_until(std::string_view& text, char separator) noexcept {
    const std::string_view taken = text.substr(0, text.find(separator));
    text.remove_prefix(std::min(taken.size() + 1, text.size()));
    return taken;
}

std::optional<std::size_t> find_seal_size(std::string_view bytes, std::size_t file_size) noexcept {
    constexpr std::size_t longest_line = 40;
    bytes.remove_prefix(bytes.size() - std::min(bytes.size(), longest_line));
    const std::size_t mark = bytes.rfind(end_mark);
    if (mark == std::string_view::npos || !bytes.ends_with('\n'))
        return std::nullopt;
    std::size_t start = 0;
    const auto [end, error] =
        std::from_chars(bytes.data() + mark + end_mark.size(), &bytes.back(), start);
    if (error != std::errc{} || end != &bytes.back() || start >= file_size)
        return std::nullopt;
    return file_size - start;
}

} // namespace

std::optional<Seal> find_seal(std::string_view bytes, std::size_t file_size) {
    const std::optional<std::size_t> size = find_seal_size(bytes, file_size);
    if (!size || *size > bytes.size())
        return std::nullopt;
    std::string_view text = bytes.substr(bytes.size() - *size);
    if (!text.starts_with("module "))
        return std::nullopt;
    Seal seal;
    while (!text.empty()) {
        std::string_view line = take_until(text, '\n');
        const std::string_view key = take_until(line, ' ');
        if (key == "file") {
            const std::string_view hash = take_until(line, ' ');
            seal.hashes.emplace(line, hash);
        } else if (key == "object") {
            seal.objects.emplace_back(line);
        } else if (key == "symbol") {
            seal.symbols.emplace_back(line);
        } else if (key == "module") {
            seal.module = line;
        } else if (key == "command") {
            seal.command.emplace_back(line);
        }
    }
    return seal;
}

const Seal& seal_of_game() {
    static const Seal seal = [] {
        const std::string path = "/proc/self/exe";
        const auto file_size = static_cast<std::size_t>(stamp_of(path).size);
        const auto size = find_seal_size(read_file(path, 64).value_or(""), file_size);
        std::optional<Seal> found =
            find_seal(read_file(path, size.value_or(0)).value_or(""), file_size);
        if (!found) {
            refuse("this program does not say where its states are, as when it has been stripped. "
                   "Run it as costate_live_states built it, or build it for shipping with "
                   "-DCOSTATE_LIVE_RELOAD=OFF");
        }
        return std::move(*found);
    }();
    return seal;
}

std::vector<std::string> find_changed_files(const Seal& game, const Seal& module) {
    std::vector<std::string> changed;
    for (const auto& [path, hash] : module.hashes) {
        if (const auto own = game.hashes.find(path);
            own != game.hashes.end() && own->second != hash)
            changed.push_back(path);
    }
    return changed;
}

} // namespace costate::detail::live
