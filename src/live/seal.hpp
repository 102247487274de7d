#pragma once

// The text that cmake/LiveSeal.cmake appends to a game and to its module, once each has been
// linked. It says what that was built from, and a file that lacks it is not whole.

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace costate::detail::live {

struct Seal {
    /// The hash of each source and header, by its path. The system's headers are left out.
    std::map<std::string, std::string> hashes;
    /// What those were compiled to.
    std::vector<std::string> objects;
    /// The functions and variables that a module defines, apart from inline ones.
    std::vector<std::string> symbols;
    /// Where the module is, and the command that builds it.
    std::string module;
    std::vector<std::string> command;
};

/// `bytes` are the last of a file of `file_size` bytes.
std::optional<Seal> find_seal(std::string_view bytes, std::size_t file_size);

/// That of the program that is running, even if its file has been replaced. It is an error if that
/// has none.
const Seal& seal_of_game();

/// The files that both were built from, and that differed.
std::vector<std::string> find_changed_files(const Seal& game, const Seal& module);

} // namespace costate::detail::live
