#pragma once

#include "common/scene.hpp"
#include "garden/garden.hpp"

#include <costate/rewind.hpp>

#include <cstddef>
#include <vector>

namespace demo {

/// The garden, and the last ten seconds of it: while `rewind` is held, each tick undoes one.
class GardenScene final : public Scene {
public:
    explicit GardenScene(const Stage& stage);

    void start() override { garden_.start(); }
    void feed(Action action, bool down) override;
    void tick() override;
    [[nodiscard]] std::vector<Character> characters() const override;

    [[nodiscard]] Garden& garden() { return garden_; }
    [[nodiscard]] const Garden& garden() const { return garden_; }
    [[nodiscard]] bool rewinding() const { return held_[index_of(Action::rewind)]; }

    /// How much of the ten seconds can be rewound, from 0 to 1.
    [[nodiscard]] float history_left() const;

private:
    void play();
    void undo();

    Stage stage_;
    Rewind rewind_;
    Garden& garden_;
    HeldActions held_{}; // the player's real keys, which are not rewound
    int ticks_per_snapshot_;
    int ticks_to_next_ = 0;         // until a snapshot is taken or, while rewinding, restored
    std::vector<Snapshot> history_; // a ring buffer
    std::size_t next_ = 0;
    std::size_t kept_ = 0;
};

} // namespace demo
