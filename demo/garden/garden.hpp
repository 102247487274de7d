#pragma once

#include "common/transcript.hpp"
#include "garden/bomb.hpp"
#include "garden/flytrap.hpp"
#include "garden/player.hpp"

#include <array>

namespace demo {

/// The garden's world. It owns no heap memory, so it can live in a `Rewind`.
class Garden final : public Surroundings {
public:
    /// Where the bombs stand at first. Those of each row are in reach of one another's blasts.
    static constexpr std::array<Vec2, 6> plots{
        {{6, 0}, {2, 6.2F}, {4.6F, 5.6F}, {7.2F, 6.5F}, {7, -6}, {9.6F, -5.4F}}};

    // A roster makes each member from the garden alone, so these take their names from it.
    struct PlantedBomb : Bomb {
        explicit PlantedBomb(Garden& garden);
        void fields(auto& f) { f("bomb", static_cast<Bomb&>(*this)); }
    };
    struct PlantedFlytrap : Flytrap {
        explicit PlantedFlytrap(Garden& garden);
        void fields(auto& f) { f("flytrap", static_cast<Flytrap&>(*this)); }
    };

    struct Crater {
        void fields(auto& f) {
            f("position", position);
            f("made_at", made_at);
        }

        Vec2 position;
        Duration made_at{};
    };

    Garden(Scheduler& scheduler, Transcript& transcript);

    void start();
    void explode(Bomb& bomb) override;
    void bite(const Flytrap& flytrap) override;

    [[nodiscard]] Duration now() const { return scheduler_.now(); }

    /// Null if it has gone off.
    [[nodiscard]] const Bomb* bomb_at(Vec2 plot) const;

    void fields(auto& f) {
        f("player", player);
        f("bombs", bombs);
        f("craters", craters);
        f("flytraps", flytraps);
    }

    Player player;
    Roster<PlantedBomb> bombs;
    Roster<Crater> craters;
    Roster<PlantedFlytrap> flytraps;

private:
    Scheduler& scheduler_;
    Transcript& transcript_;
};

} // namespace demo
