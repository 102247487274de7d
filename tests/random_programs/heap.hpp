#pragma once

#include <cstddef>

// The test program's operator new, which counts blocks and fails on request.
namespace random_programs::heap {

std::size_t live_blocks() noexcept;

/// Which allocations are to fail.
struct Shortage {
    /// Smaller allocations always succeed, and are not counted.
    std::size_t from_size = 0;
    /// So many succeed first.
    std::size_t granted = 0;
    /// So many fail then.
    std::size_t refused = 0;
};

void impose(const Shortage& shortage) noexcept;

/// Ends the shortage, and returns how many allocations it failed.
std::size_t relieve() noexcept;

} // namespace random_programs::heap
