#pragma once

#include "objects/sync/stock.hpp"

namespace costate::detail {

/// A stock that wakes its waiters, one at a time, when its hand-over is delivered.
struct ServedStock : Stock {
    bool arrive(const Event& event) noexcept final;
};

} // namespace costate::detail
