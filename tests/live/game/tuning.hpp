#pragma once

// Only the states include this.

inline constexpr int bite = 1;
