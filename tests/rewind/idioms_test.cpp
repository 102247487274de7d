#include "idioms.hpp"
#include "support/catch.hpp"

#include <algorithm>

TEST_CASE("every owner is refused, and of the safe idioms only padding and a few others") {
    const bool is_optimised = GENERATE(false, true);
    const idioms::Verdicts verdicts =
        is_optimised ? idioms::judge_optimised() : idioms::judge_unoptimised();
    CAPTURE(is_optimised, verdicts.refused, verdicts.missed);
    CHECK(verdicts.safe == 20);
    CHECK(verdicts.owners == 9);
    CHECK(verdicts.missed.empty());
    // Whether padding gets a stale pointer to a live block depends on the layout of the stack.
    const auto is_not_padding = [](const std::string& name) {
        return !name.starts_with("padding");
    };
#ifdef __wasm__
    // There the optimiser also leaves the old bytes in an ended local that was moved from.
    constexpr int most = 4;
#else
    constexpr int most = 2;
#endif
    CHECK(std::ranges::count_if(verdicts.refused, is_not_padding) <= most);
}
