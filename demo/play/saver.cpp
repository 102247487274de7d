#include "play/saver.hpp"

#include "play/errors.hpp"
#include "play/files.hpp"
#include "play/saved_types.hpp"
#include "play/version1.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <exception>

namespace demo {
namespace {

/// Its message without the label that the JSON library puts first.
std::string_view cause_of(const Json::exception& error) {
    const std::string_view message = error.what();
    return message.substr(message.find(' ') + 1);
}

Json parse_save(std::string_view text) {
    if (text.find_first_not_of(" \t\r\n") == std::string_view::npos)
        throw SaveError("it is empty");
    if (text.find('{') == std::string_view::npos)
        throw SaveError("it is not a save; F5 and --save write those");
    try {
        return Json::parse(text);
    } catch (const Json::exception& error) {
        throw SaveError(fmt::format("it is damaged or cut short: {}", cause_of(error)));
    }
}

const Json& part_of(const Json& file, const char* key, Json::value_t type) {
    const auto part = file.find(key);
    if (part == file.end() || part->type() != type)
        throw SaveError(fmt::format("it has no {} \"{}\", as a save of F5 or --save has",
                                    Json(type).type_name(), key));
    return *part;
}

HeldActions held_in(const Json& file, const SceneEntry& entry) {
    HeldActions held{};
    for (const Json& item : part_of(file, "held", Json::value_t::array)) {
        const std::string name = item.is_string() ? item.get<std::string>() : item.type_name();
        const auto action = std::ranges::find(entry.actions, name, name_of);
        if (action == entry.actions.end())
            throw SaveError(fmt::format("its \"held\" has {}; the {} scene has {}", quote(name),
                                        entry.name, entry.action_list()));
        held[index_of(*action)] = true;
    }
    return held;
}

} // namespace

std::string read_save(const std::string& path) {
    const std::string text = read_file(path, largest_save + 1);
    if (text.size() > largest_save)
        throw SaveError(fmt::format("it is larger than the limit of {} MiB", largest_save >> 20U));
    return decode_text(text, path);
}

Saver::Saver(const SceneEntry& entry, Scheduler& scheduler, Scene& scene)
    : entry_(entry), scene_(scene), saves_(entry.saving(scheduler, scene)) {}

Saver::~Saver() = default;

std::string Saver::save(const HeldActions& held) const {
    Json file{{"scene", entry_.name}, {"held", Json::array()}};
    for (const Action action : entry_.actions)
        if (held[index_of(action)])
            file["held"].push_back(name_of(action));
    try {
        file["game"] = saves_->save().doc;
    } catch (const Error& error) {
        throw SaveError(error.what());
    }
    return file.dump(1) + '\n';
}

Saver::Loaded Saver::load(std::string_view text, const std::optional<HeldActions>& held_now) {
    try {
        const bool is_old = version1::is_save(text);
        const Json file = is_old ? version1::unseal(text) : parse_save(text);
        const auto scene = part_of(file, "scene", Json::value_t::string).get<std::string>();
        if (scene != entry_.name)
            throw SaveError(
                fmt::format("it is a save of the scene {}, not of '{}'; load it in its own",
                            quote(scene), entry_.name));

        Loaded loaded{held_in(file, entry_), {}};
        if (held_now && !is_old)
            loaded.held = *held_now;
        else
            saves_->restore_held_keys();
        // This comes first either way, since a scene may keep track of keys itself.
        for (const Action action : entry_.actions)
            if (loaded.held[index_of(action)])
                scene_.feed(action, true);

        if (!is_old)
            saves_->load(part_of(file, "game", Json::value_t::object));
        else
            for (const SaveProblem& problem : version1::load(*saves_, scene_, file))
                loaded.problems.push_back(to_string(problem));
        return loaded;
    } catch (const SaveError&) {
        throw;
    } catch (const Error& error) {
        throw SaveError(error.what());
    } catch (const std::exception& error) {
        throw SaveError(std::string{"its data do not fit this game: "} + error.what());
    }
}

} // namespace demo
