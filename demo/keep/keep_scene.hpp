#pragma once

#include "common/scene.hpp"
#include "keep/keep.hpp"

namespace demo {

class KeepScene final : public Scene {
public:
    explicit KeepScene(const Stage& stage)
        : game(stage.scheduler, stage.transcript), stage_(stage) {}

    void start() override { game.start(); }

    void feed(Action action, bool down) override {
        // The menu's key would break a sequence that the hero has begun.
        if (action != Action::menu)
            game.input.set(action, down ? 1.0F : 0.0F);
        game.menu.input.set(action, down ? 1.0F : 0.0F);
    }

    void tick() override { stage_.scheduler.tick(stage_.dt()); }

    [[nodiscard]] std::vector<Character> characters() const override {
        std::vector<Character> cast{{&game.boss.machine, game.boss.position},
                                    {&game.hero.machine, game.hero.position},
                                    {&game.story.machine, keep::hermit_place}};
        for (std::size_t slot = 0; slot < keep::Keep::most_guards; ++slot) {
            const keep::Guard* guard = game.guard_in(slot);
            cast.push_back(guard != nullptr ? Character{&guard->machine, guard->position}
                                            : Character{});
        }
        return cast;
    }

    keep::Keep game;

private:
    Stage stage_;
};

} // namespace demo
