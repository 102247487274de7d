#pragma once

#include <costate/detail/frame.hpp>

#include <cstddef>
#include <cstdint>
#include <map>

namespace costate::detail {

/// Blocks that do not overlap, each with a `T` that any address in it finds.
template <class T = bool>
class AddressRanges {
public:
    void add(Referent block, T value = true) {
        if (block.size > 0)
            blocks_.emplace(reinterpret_cast<std::uintptr_t>(block.address),
                            Block{block.size, value});
    }

    void clear() noexcept { blocks_.clear(); }
    [[nodiscard]] bool is_empty() const noexcept { return blocks_.empty(); }

    /// `T{}` if no block has it.
    [[nodiscard]] T find(std::uintptr_t address) const noexcept {
        auto found = blocks_.upper_bound(address);
        if (found == blocks_.begin())
            return {};
        --found;
        return address - found->first < found->second.size ? found->second.value : T{};
    }

    [[nodiscard]] T find(const void* address) const noexcept {
        return find(reinterpret_cast<std::uintptr_t>(address));
    }

private:
    struct Block {
        std::size_t size;
        T value;
    };

    std::map<std::uintptr_t, Block> blocks_;
};

} // namespace costate::detail
