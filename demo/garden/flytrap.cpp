#include "garden/flytrap.hpp"

namespace demo {

constexpr Colour green{0.3F, 0.8F, 0.2F};
constexpr Colour orange{1.0F, 0.55F, 0.1F};
constexpr Colour dark_red{0.5F, 0.05F, 0.1F};

State open(Flytrap& flytrap) {
    flytrap.colour = green;
    co_await until([&] { return flytrap.player_in_reach(); });
    co_yield snap(flytrap);
}

State snap(Flytrap& flytrap) {
    flytrap.colour = orange;
    co_await Flytrap::snap_time;
    if (flytrap.player_in_reach())
        co_yield chew(flytrap);
    co_yield open(flytrap);
}

State chew(Flytrap& flytrap) {
    flytrap.colour = dark_red;
    flytrap.bite();
    co_await Flytrap::chew_time;
    co_yield open(flytrap);
}

} // namespace demo
