#pragma once

#include <costate/saves.hpp>

#include <fmt/format.h>

#include <exception>
#include <filesystem>
#include <fstream>
#include <stdexcept>
#include <string>

/// Writes a new file and renames it, so that a failure leaves the last save whole.
inline void save_file(const costate::Saves& saves, const std::string& path) {
    try {
        const std::string text = saves.save().doc.dump();
        std::ofstream file{path + ".new"};
        file << text;
        file.close();
        if (!file)
            throw std::runtime_error("the file cannot be written");
        std::filesystem::rename(path + ".new", path);
        fmt::print(stderr, "saved {}\n", path);
    } catch (const std::exception& error) {
        fmt::print(stderr, "cannot save {}: {}\n", path, error.what());
    }
}

inline void load_file(costate::Saves& saves, const std::string& path) {
    try {
        std::ifstream file{path};
        if (!file)
            throw std::runtime_error("the file cannot be read");
        saves.load(nlohmann::json::parse(file));
        fmt::print(stderr, "loaded {}\n", path);
    } catch (const std::exception& error) {
        fmt::print(stderr, "cannot load {}: {}\n", path, error.what());
    }
}
