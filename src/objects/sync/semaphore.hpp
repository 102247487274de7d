#pragma once

#include "objects/sync/stock.hpp"

#include <cstddef>

namespace costate::detail {

/// Each permit that is out has a share of it.
struct PermitSource final : Stock {
    explicit PermitSource(std::size_t permits) noexcept : total(permits) { count = permits; }

    void fill(Claim& claim) noexcept override {
        ++references;
        static_cast<PermitClaim&>(claim).permit.reset(this);
    }

    void fields(Fields& fields) override;
    std::string find_mismatch(Fields& fields) override;

    /// For a load: takes a permit even if none is free, as when a patch has lowered their number.
    PermitSource* take_regardless() noexcept {
        count > 0 ? --count : ++overdrawn;
        ++references;
        return this;
    }

    [[nodiscard]] std::size_t held() const noexcept { return total - count + overdrawn; }

    std::size_t total;
    /// How many permits are out beyond `total`.
    std::size_t overdrawn = 0;
};

} // namespace costate::detail
