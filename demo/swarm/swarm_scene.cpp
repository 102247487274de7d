#include "swarm/swarm_scene.hpp"

#include "common/noise.hpp"

#include <algorithm>
#include <string>

namespace demo {
namespace {

constexpr float player_speed = 8;
constexpr auto regrow_time = 4s;
constexpr float scatter = 0.7F;      // under 1, so that each stays in its cell
constexpr double field_shape = 2.05; // width over height

State regrowing(Bomb& bomb) {
    co_await regrow_time;
    co_yield waiting(bomb);
}

} // namespace

SwarmScene::NumberedBomb::NumberedBomb(SwarmScene& scene)
    : Bomb(scene.stage_.scheduler, scene, scene.player,
           "bomb" + std::to_string(scene.bombs.size() + 1), {}) {}

SwarmScene::NumberedFlytrap::NumberedFlytrap(SwarmScene& scene)
    : Flytrap(scene.stage_.scheduler, scene, scene.player,
              "flytrap" + std::to_string(scene.flytraps.size() + 1), {}) {}

SwarmScene::SwarmScene(const Stage& stage)
    : bombs(stage.scheduler, *this), flytraps(stage.scheduler, *this), stage_(stage),
      columns_(static_cast<int>(std::ceil(std::sqrt(stage.count * field_shape)))),
      rows_((stage.count + columns_ - 1) / columns_),
      cells_(static_cast<std::size_t>(columns_) * static_cast<std::size_t>(rows_)),
      input_(stage.scheduler), player_machine_(stage.scheduler, "player") {}

void SwarmScene::start() {
    player_machine_.go(&SwarmScene::roaming, this);
    for (int cell = 0; cell < stage_.count; ++cell) {
        const int row = cell / columns_;
        const int column = cell % columns_;
        const Vec2 stray = Vec2{noise(2 * cell) - 0.5F, noise((2 * cell) + 1) - 0.5F} * scatter;
        const Vec2 place =
            Vec2{static_cast<float>(column), static_cast<float>(row)} - corner() + stray;
        if ((row + column) % 2 == 0) {
            Bomb& bomb = bombs.add();
            bomb.position = place;
            bomb.machine.go(waiting, bomb);
            cells_[static_cast<std::size_t>(cell)] = &bomb;
        } else {
            Flytrap& flytrap = flytraps.add();
            flytrap.position = place;
            flytrap.machine.go(open, flytrap);
        }
    }
}

Vec2 SwarmScene::corner() const {
    return Vec2{static_cast<float>(columns_ - 1), static_cast<float>(rows_ - 1)} * 0.5F;
}

State SwarmScene::roaming() {
    co_await each_frame("walk", [this](float dt) {
        player = inside(corner() + Vec2{4, 4}, player + steering(input_) * (player_speed * dt));
    });
}

void SwarmScene::tick() {
    const auto began = std::chrono::steady_clock::now();
    stage_.scheduler.tick(stage_.dt());
    const Seconds cost = std::chrono::steady_clock::now() - began;
    ticks_averaged_ = std::min(ticks_averaged_ + 1, stage_.fps);
    tick_cost_ += (cost - tick_cost_) / ticks_averaged_;
}

void SwarmScene::explode(Bomb& bomb) {
    stage_.transcript.say(bomb.machine.name(), "Boom!");
    bomb.machine.go(regrowing, bomb);

    const int reach = static_cast<int>(Bomb::reach);
    const int column = static_cast<int>(std::lround(bomb.position.x + corner().x));
    const int row = static_cast<int>(std::lround(bomb.position.y + corner().y));
    for (int y = std::max(0, row - reach); y <= std::min(rows_ - 1, row + reach); ++y) {
        for (int x = std::max(0, column - reach); x <= std::min(columns_ - 1, column + reach);
             ++x) {
            const int cell = (y * columns_) + x;
            Bomb* other = cells_[static_cast<std::size_t>(cell)];
            if (other != nullptr && nearer_than(Bomb::reach, other->position, bomb.position))
                other->blast_nearby.send();
        }
    }
}

void SwarmScene::bite(const Flytrap& flytrap) {
    stage_.transcript.say(flytrap.machine.name(), "Chomp!");
}

std::vector<Character> SwarmScene::characters() const {
    std::vector<Character> cast;
    cast.reserve(1 + bombs.size() + flytraps.size());
    cast.push_back({&player_machine_, player});
    for (const Bomb& bomb : bombs)
        cast.push_back({&bomb.machine, bomb.position});
    for (const Flytrap& flytrap : flytraps)
        cast.push_back({&flytrap.machine, flytrap.position});
    return cast;
}

} // namespace demo
