#pragma once

#include "common/scene.hpp"
#include "knight/dummy.hpp"
#include "knight/knight.hpp"

namespace demo {

/// A training yard: the knight's two machines, and a dummy that watches both.
class KnightScene final : public Scene {
public:
    explicit KnightScene(const Stage& stage)
        : knight(stage.scheduler), dummy(stage.scheduler, stage.transcript, knight), stage_(stage) {
    }

    void start() override {
        knight.movement.go(movement::idle, knight);
        knight.combat.go(combat::ready, knight);
        dummy.machine.go(resting, dummy);
    }

    void feed(Action action, bool down) override { knight.input.set(action, down ? 1.0F : 0.0F); }
    void tick() override { stage_.scheduler.tick(stage_.dt()); }

    [[nodiscard]] std::vector<Character> characters() const override {
        return {{&knight.movement, knight.position + Vec2{0, 0.4F}},
                {&knight.combat, knight.position + Vec2{0, 1.5F}},
                {&dummy.machine, Dummy::position + Vec2{0, 1.2F}}};
    }

    void fields(auto& f) {
        f("knight", knight);
        f("dummy", dummy);
    }

    Knight knight;
    Dummy dummy;

private:
    Stage stage_;
};

} // namespace demo
