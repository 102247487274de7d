#pragma once

// A save file is a line such as `costate-demo save 1 garden 5f1c09aa37b2e4d0`, and then the game as
// JSON. The line has the file's version, the scene, and the 64-bit FNV-1a checksum of the JSON.

#include <cstddef>
#include <string>
#include <string_view>

namespace demo {

inline constexpr std::size_t largest_save = std::size_t{4} << 20U; ///< In bytes.

/// The text of the file for `game`.
std::string seal_save(std::string_view scene, std::string_view game);

/// The game in the text of a file. Throws a `SaveError` unless that is a whole save of `scene`.
std::string_view open_save(std::string_view scene, std::string_view text);

/// The text of a file, which may be a pipe. Throws if it is unreadable or over `largest_save`.
std::string read_save(const std::string& path);

} // namespace demo
