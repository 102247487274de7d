#pragma once

// Only the states include this.

// clang takes a state that always yields itself for an endless recursion.
#ifdef __clang__
#pragma clang diagnostic ignored "-Winfinite-recursion"
#endif

inline constexpr int bite = 1;
