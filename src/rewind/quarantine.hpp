#pragma once

// A frame is full of dead bytes, and these may point to a heap block that has been deleted. If its
// memory were used again, they would seem to own the new block. So a deleted block waits here until
// every checked arena has been searched, and after that for as long as it is pinned.

#include "base/core_variables.hpp"

#include <atomic>
#include <cstdint>

namespace costate::detail {

/// True while there is a `QuarantineUser`.
COSTATE_VARIABLE(std::atomic<bool>, is_holding_back);

/// Takes a deleted block, and calls `release(block)` when its time has come.
void hold_back(void* block, void (*release)(void* block)) noexcept;

/// While there is one of these, deleted blocks are held back. Each checked arena has one.
class QuarantineUser {
public:
    QuarantineUser();
    QuarantineUser(const QuarantineUser&) = delete;
    QuarantineUser& operator=(const QuarantineUser&) = delete;
    ~QuarantineUser();

    /// Call these around a search of the arena that pins the blocks which it points to.
    void begin_search() noexcept;
    void end_search() noexcept;

    /// How many batches of blocks had arrived as its last finished search began.
    std::uint64_t cleared = 0;
    QuarantineUser* older = nullptr;
    QuarantineUser* newer = nullptr;

private:
    std::uint64_t clearing_ = 0;
};

} // namespace costate::detail
