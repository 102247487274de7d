#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <cstdlib>

namespace costate::detail {

using Address = std::uintptr_t;

inline Address number_of(const volatile void* pointer) noexcept {
    return reinterpret_cast<Address>(pointer);
}

/// An `Entry` for each `1 << StepBits` bytes of the address space, which starts as zero. Any thread
/// may look one up, with no lock. Its memory comes from `calloc` as it is needed, so `operator new`
/// may use it, and is never freed.
template <class Entry, int StepBits>
class AddressTable {
public:
    /// The entries are allocated for this many bytes of the address space at once.
    static constexpr Address leaf_span = Address{1} << 22;

    /// Null if no entry near `address` has been made.
    [[nodiscard]] Entry* find(Address address) const noexcept {
        const Branch* branch = branches_[branch_of(address)].load(std::memory_order_acquire);
        Leaf* leaf = branch ? (*branch)[leaf_of(address)].load(std::memory_order_acquire) : nullptr;
        return leaf ? &(*leaf)[entry_of(address)] : nullptr;
    }

    /// Null only if memory has run out.
    [[nodiscard]] Entry* make(Address address) noexcept {
        Branch* branch = fill(branches_[branch_of(address)]);
        Leaf* leaf = branch ? fill((*branch)[leaf_of(address)]) : nullptr;
        return leaf ? &(*leaf)[entry_of(address)] : nullptr;
    }

private:
    static constexpr std::size_t entries = leaf_span >> StepBits;
    static constexpr std::size_t leaves = sizeof(Address) > 4 ? 1 << 14 : 1 << 10;
    /// Enough for 48 bits. Processors that allow more put a tag in the others.
    static constexpr std::size_t branches = sizeof(Address) > 4 ? 1 << 12 : 1;

    using Leaf = std::array<Entry, entries>;
    using Branch = std::array<std::atomic<Leaf*>, leaves>;

    static std::size_t branch_of(Address address) noexcept {
        return address / leaf_span / leaves % branches;
    }

    static std::size_t leaf_of(Address address) noexcept { return address / leaf_span % leaves; }

    /// The odd steps have the second half of a leaf. An allocator that aligns its blocks to two
    /// steps never touches that half, which then takes no memory.
    static std::size_t entry_of(Address address) noexcept {
        const std::size_t step = (address >> StepBits) % entries;
        return (step / 2) + (step % 2 * (entries / 2));
    }

    template <class Part>
    static Part* fill(std::atomic<Part*>& slot) noexcept {
        Part* present = slot.load(std::memory_order_acquire);
        if (present)
            return present;
        auto* made = static_cast<Part*>(std::calloc(1, sizeof(Part)));
        if (slot.compare_exchange_strong(present, made))
            return made;
        std::free(static_cast<void*>(made));
        return present;
    }

    std::array<std::atomic<Branch*>, branches> branches_{};
};

} // namespace costate::detail
