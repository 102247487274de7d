#pragma once

#include "common/scene.hpp"
#include "garden/bomb.hpp"
#include "garden/flytrap.hpp"

#include <vector>

namespace demo {

/// The garden's own bombs and flytraps by the thousand, one to each cell of a grid. The player
/// cannot be hurt here, and a blown bomb grows back.
class SwarmScene final : public Scene, public Surroundings {
public:
    // A roster makes each member from the scene alone, so these take their numbers from it.
    struct NumberedBomb : Bomb {
        explicit NumberedBomb(SwarmScene& scene);
    };
    struct NumberedFlytrap : Flytrap {
        explicit NumberedFlytrap(SwarmScene& scene);
    };

    explicit SwarmScene(const Stage& stage);

    void start() override;
    void feed(Action action, bool down) override { input_.set(action, down ? 1.0F : 0.0F); }
    void tick() override;
    [[nodiscard]] std::vector<Character> characters() const override;

    void explode(Bomb& bomb) override;
    void bite(const Flytrap& flytrap) override;

    /// The field runs from `-corner()` to `corner()`.
    [[nodiscard]] Vec2 corner() const;

    /// The real time that a tick takes, averaged over about a second.
    [[nodiscard]] Seconds tick_cost() const { return tick_cost_; }

    Vec2 player;
    Roster<NumberedBomb> bombs;
    Roster<NumberedFlytrap> flytraps;

private:
    State roaming();

    Stage stage_;
    int columns_;
    int rows_;
    std::vector<Bomb*> cells_; // null where there is no bomb
    Seconds tick_cost_{};
    int ticks_averaged_ = 0;
    Input<Action> input_;
    Machine player_machine_;
};

} // namespace demo
