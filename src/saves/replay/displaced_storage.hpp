#pragma once

#include <costate/detail/assign.hpp>
#include <costate/detail/frame.hpp>

#include <algorithm>
#include <cstdint>
#include <map>
#include <utility>
#include <vector>

namespace costate::detail {

/// The storage that containers have given up during a load. It lasts until the load ends.
class DisplacedStorage final : public Displaced {
public:
    void keep(Boxed owner) override { owners_.push_back(std::move(owner)); }

    void note_storage(const void* begin, std::size_t size) override {
        const auto first = reinterpret_cast<std::uintptr_t>(begin);
        if (size > 0)
            ends_.emplace(first, first + size);
    }

    [[nodiscard]] bool is_empty() const noexcept { return ends_.empty(); }

    [[nodiscard]] bool contains(std::uintptr_t address) const noexcept {
        const auto after = ends_.upper_bound(address);
        return after != ends_.begin() && address < std::prev(after)->second;
    }

    void clear() noexcept {
        owners_.clear();
        ends_.clear();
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
    /// By their beginnings.
    std::map<std::uintptr_t, std::uintptr_t> ends_;
};

} // namespace costate::detail
