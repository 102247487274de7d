#pragma once

namespace demo {

/// Each part runs from 0 to 1.
struct Colour {
    float red = 0;
    float green = 0;
    float blue = 0;
    float alpha = 1;

    friend constexpr bool operator==(Colour, Colour) = default;
};

} // namespace demo
