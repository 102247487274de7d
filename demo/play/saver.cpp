#include "play/saver.hpp"

#include "common/saving.hpp"
#include "play/errors.hpp"

#include <exception>
#include <set>

namespace demo {

Saver::Saver(Scheduler& scheduler, const SceneSaving& saving)
    : saving_(saving), saves_(std::make_unique<Saves>(scheduler, Saves::by_hand)) {
    saves_->allow_restarts();
    saves_->restore_held_keys();
    saving.list(*saves_);
}

Saver::~Saver() = default;

std::string Saver::save(Scene& scene, const HeldActions& held) const {
    SaveResult saved;
    try {
        saved = saves_->save(saving_.names(scene));
    } catch (const Error& error) {
        throw SaveError(error.what());
    }
    if (!saved.problems.empty())
        throw SaveError(to_string(saved.problems.front()));
    Json game{{"data", saving_.data(scene)}, {"held", Json::array()}};
    game["machines"] = std::move(saved.doc);
    for (std::size_t i = 0; i < action_count; ++i)
        if (held[i])
            game["held"].push_back(action_names[i]);
    return game.dump();
}

Saver::Loaded Saver::load(Scene& scene, std::string_view text, std::span<const Action> actions) {
    try {
        const Json game = Json::parse(text);
        const Json& data = game.at("data");
        const auto held = game.at("held").get<std::set<std::string, std::less<>>>();
        Loaded loaded;
        // The load replaces the scene's `Input`, but a scene may keep track of keys itself.
        for (const Action action : actions) {
            loaded.held[index_of(action)] = held.contains(name_of(action));
            if (loaded.held[index_of(action)])
                scene.feed(action, true);
        }
        saving_.make_objects(scene, data);
        for (const SaveProblem& problem : saves_->load(game.at("machines"), saving_.names(scene),
                                                       [&] { saving_.restore(scene, data); }))
            loaded.problems.push_back(to_string(problem));
        return loaded;
    } catch (const Error& error) {
        throw SaveError(error.what());
    } catch (const std::exception& error) {
        throw SaveError(std::string{"its data do not fit this game: "} + error.what());
    }
}

} // namespace demo
