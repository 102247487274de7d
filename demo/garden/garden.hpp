#pragma once

#include "common/transcript.hpp"
#include "garden/bomb.hpp"
#include "garden/flytrap.hpp"
#include "garden/player.hpp"

#include <array>
#include <optional>
#include <string_view>

namespace demo {

/// The garden's world. It owns no heap memory, so it can live in a `Rewind`.
class Garden final : public Surroundings {
public:
    /// Where a bomb stands, or its crater.
    struct Plot {
        Vec2 position;
        Duration blown_at{};
        std::optional<Bomb> bomb;
    };

    Garden(Scheduler& scheduler, Transcript& transcript);

    void explode(Bomb& bomb) override;
    void bite(const Flytrap& flytrap) override;

    [[nodiscard]] Duration now() const { return scheduler_.now(); }

    Player player;
    std::array<Plot, 6> plots;
    std::array<Flytrap, 4> flytraps;

private:
    Plot plot_at(Scheduler& scheduler, std::string_view name, Vec2 place);

    Scheduler& scheduler_;
    Transcript& transcript_;
};

} // namespace demo
