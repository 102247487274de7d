#include "support/catch.hpp"

#include <costate/ease.hpp>

#include <cmath>

TEST_CASE("each easing curve is exact at its ends, and has its usual values between") {
    using namespace costate::ease;
    using Curve = float (*)(float);
    struct Family {
        Curve in, out, in_out;
        float in_at_three_quarters;
    };
    for (const auto& [in, out, in_out, expected] :
         {Family{in_quad, out_quad, in_out_quad, 0.5625F},
          Family{in_cubic, out_cubic, in_out_cubic, 0.421875F},
          Family{in_sine, out_sine, in_out_sine, 0.617317F},
          Family{in_back, out_back, in_out_back, 0.182590F},
          Family{in_elastic, out_elastic, in_out_elastic, 0.088388F},
          Family{in_bounce, out_bounce, in_out_bounce, 0.527344F}}) {
        CAPTURE(expected);
        for (const Curve curve : {in, out, in_out}) {
            CHECK(curve(0) == 0);
            CHECK(curve(1) == 1);
        }
        CHECK(std::abs(in(0.75F) - expected) < 1e-5F);
        CHECK(std::abs(out(0.25F) - (1 - expected)) < 1e-5F);
        CHECK(std::abs(in_out(0.375F) - expected / 2) < 1e-5F);
        CHECK(std::abs(in_out(0.625F) - (1 - expected / 2)) < 1e-5F);
    }
    static_assert(out_bounce(1.5F / 2.75F) == 0.75F);
    CHECK(std::abs(out_bounce(2.25F / 2.75F) - 0.9375F) < 1e-5F);
}
