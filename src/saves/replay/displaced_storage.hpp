#pragma once

#include "saves/address_ranges.hpp"

#include <costate/detail/assign.hpp>
#include <costate/detail/frame.hpp>

#include <cstdint>
#include <utility>
#include <vector>

namespace costate::detail {

/// The storage that containers have given up during a load. It lasts until the load ends.
class DisplacedStorage final : public Displaced {
public:
    void keep(Boxed owner) override { owners_.push_back(std::move(owner)); }

    void note_storage(const void* begin, std::size_t size) override { storage_.add({begin, size}); }

    [[nodiscard]] bool is_empty() const noexcept { return storage_.is_empty(); }
    [[nodiscard]] bool contains(std::uintptr_t address) const noexcept {
        return storage_.find(address);
    }

    void clear() noexcept {
        owners_.clear();
        storage_.clear();
    }

    /// Has it last as long as the frame does.
    void give_to(Frame& frame) noexcept {
        for (Boxed& owner : std::exchange(owners_, {})) {
            owner->next = frame.kept;
            frame.kept = owner.release();
        }
    }

private:
    std::vector<Boxed> owners_;
    AddressRanges<> storage_;
};

} // namespace costate::detail
