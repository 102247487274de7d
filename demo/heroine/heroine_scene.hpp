#pragma once

#include "common/scene.hpp"
#include "heroine/heroine.hpp"

#include <vector>

namespace demo {

/// Ledges to jump from, and balloons to shoot.
class HeroineScene final : public Scene {
public:
    static constexpr float arrow_speed = 14;
    static constexpr float balloon_radius = 0.5F;

    explicit HeroineScene(const Stage& stage) : heroine(stage.scheduler), stage_(stage) {}

    void start() override { heroine.machine.go(heroine::alive, heroine); }

    void feed(Action action, bool down) override { heroine.input.set(action, down ? 1.0F : 0.0F); }

    void tick() override {
        stage_.scheduler.tick(stage_.dt());
        std::erase_if(heroine.arrows,
                      [](const Arrow& arrow) { return std::abs(arrow.position.x) > 12; });
        for (Arrow& arrow : heroine.arrows)
            fly(arrow, arrow_speed * static_cast<float>(stage_.dt().count()));
    }

    [[nodiscard]] std::vector<Character> characters() const override {
        return {{&heroine.machine, heroine.body.position + Vec2{0, 1}}};
    }

    void fields(auto& f) {
        f("heroine", heroine);
        f("balloons", balloons);
    }

    Heroine heroine;
    std::vector<Vec2> balloons{{8.6F, 1.3F}, {3.4F, 5.4F}, {9.2F, 7}, {-8.5F, 7.2F}};

private:
    void fly(Arrow& arrow, float distance) {
        const Vec2 middle = arrow.position + Vec2{arrow.direction * distance / 2, 0};
        arrow.position.x += arrow.direction * distance;
        const auto popped = std::erase_if(balloons, [&](Vec2 balloon) {
            return std::abs(balloon.y - middle.y) < balloon_radius &&
                   std::abs(balloon.x - middle.x) < balloon_radius + (distance / 2);
        });
        if (popped != 0)
            stage_.transcript.say("balloon", "Pop!");
    }

    Stage stage_;
};

} // namespace demo
