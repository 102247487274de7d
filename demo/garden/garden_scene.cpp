#include "garden/garden_scene.hpp"

#include <algorithm>

namespace demo {
namespace {

constexpr int history_seconds = 10;
constexpr int most_snapshots_a_second = 240; // bounds the memory at any tick rate

} // namespace

GardenScene::GardenScene(const Stage& stage)
    : stage_(stage), rewind_(stage.scheduler),
      garden_(rewind_.make<Garden>(stage.scheduler, stage.transcript)),
      ticks_per_snapshot_(1 + ((stage.fps - 1) / most_snapshots_a_second)),
      history_(static_cast<std::size_t>(history_seconds * stage.fps / ticks_per_snapshot_)) {}

void GardenScene::feed(Action action, bool down) {
    held_[index_of(action)] = down;
    if (action == Action::rewind)
        ticks_to_next_ = 0;
}

void GardenScene::tick() {
    if (rewinding())
        undo();
    else
        play();
    ticks_to_next_ = (ticks_to_next_ == 0 ? ticks_per_snapshot_ : ticks_to_next_) - 1;
}

void GardenScene::play() {
    if (ticks_to_next_ == 0) {
        rewind_.snapshot(history_[next_]);
        next_ = (next_ + 1) % history_.size();
        kept_ = std::min(kept_ + 1, history_.size());
    }
    // A restored `Input` has the keys that were held then, so feed it the keys that are held now.
    for (const Action action : {Action::left, Action::right, Action::up, Action::down})
        garden_.player.input.set(action, held_[index_of(action)] ? 1.0F : 0.0F);
    stage_.scheduler.tick(stage_.dt());
}

void GardenScene::undo() {
    if (ticks_to_next_ != 0 || kept_ == 0)
        return;
    next_ = (next_ + history_.size() - 1) % history_.size();
    --kept_;
    rewind_.restore(history_[next_]);
}

float GardenScene::history_left() const {
    return static_cast<float>(kept_) / static_cast<float>(history_.size());
}

std::vector<Character> GardenScene::characters() const {
    std::vector<Character> cast;
    cast.reserve(Garden::plots.size() + garden_.flytraps.size() + 1);
    for (const Vec2 plot : Garden::plots) {
        const Bomb* bomb = garden_.bomb_at(plot);
        cast.push_back({bomb != nullptr ? &bomb->machine : nullptr, plot});
    }
    for (const Flytrap& flytrap : garden_.flytraps)
        cast.push_back({&flytrap.machine, flytrap.position});
    cast.push_back({&garden_.player.machine, garden_.player.position});
    return cast;
}

} // namespace demo
