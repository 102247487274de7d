#include "idioms.hpp"
#include "support/catch.hpp"

TEST_CASE("every owner is refused, and so are at most two safe idioms, for their dead bytes") {
    const bool is_optimised = GENERATE(false, true);
    const idioms::Verdicts verdicts =
        is_optimised ? idioms::judge_optimised() : idioms::judge_unoptimised();
    CAPTURE(is_optimised, verdicts.refused);
    CHECK(verdicts.safe == 20);
    CHECK(verdicts.owners == 9);
    CHECK(verdicts.missed == std::vector<std::string>{});
    CHECK(verdicts.refused.size() <= 2);
}
