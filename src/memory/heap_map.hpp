#pragma once

// Where the process's heap blocks and arenas are. It stays empty unless `operator new` calls
// `note_new`, as that of `costate::rewind_check` does. Any thread may use it, with no lock.

#include "base/core_variables.hpp"
#include "base/inline.hpp"
#include "memory/address_table.hpp"
#include "memory/page_pool.hpp"

#include <atomic>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

namespace costate::detail {

class Arena;

/// What is known of the heap block that starts at an address.
struct HeapBlock {
    enum Flag : std::uint16_t {
        live = 1,
        /// It has been deleted, but its memory is not free yet.
        retired = 2,
        /// Rewound code allocated it, or was handed it in a value that has a destructor.
        owned = 4,
        /// No arena owns it, whatever the evidence.
        allowed = 8,
    };

    [[nodiscard]] bool is(Flag flag) const noexcept { return (flags & flag) != 0; }

    /// Zero if no block starts there.
    unsigned flags = 0;
    std::size_t size = 0;
};

class HeapMap {
public:
    /// A block is known only if its address is a multiple of this.
    static constexpr std::size_t step = 8;

    /// Every block lies in the `size` bytes from `begin`.
    struct Extent {
        Address begin;
        Address size;
    };

    [[nodiscard]] bool is_in_use() const noexcept { return end_.load(relaxed) != 0; }
    /// False if a block was ever left out, for lack of memory.
    [[nodiscard]] bool is_complete() const noexcept { return !has_gaps_.load(relaxed); }

    [[nodiscard]] Extent extent() const noexcept {
        const Address begin = begin_.load(relaxed);
        return {begin, end_.load(relaxed) - begin};
    }

    COSTATE_INLINE void add(Address block, std::size_t size, unsigned flags) noexcept {
        Mark* mark = marks_.find(block);
        if (!mark || size >= large) [[unlikely]]
            return add_carefully(block, size, flags);
        mark->store(static_cast<std::uint16_t>(size << flag_bits | flags), relaxed);
    }

    COSTATE_INLINE void remove(Address block) noexcept {
        if (Mark* mark = marks_.find(block)) [[likely]]
            mark->store(0, relaxed);
    }

    /// Marks a live block as retired. Returns what it was before.
    COSTATE_INLINE HeapBlock retire(Address block) noexcept {
        Mark* mark = marks_.find(block);
        const unsigned bits = mark ? mark->load(relaxed) : 0;
        if (bits & HeapBlock::live)
            mark->store(static_cast<std::uint16_t>((bits & ~flag_mask) | HeapBlock::retired),
                        relaxed);
        return decode(block, bits);
    }

    [[nodiscard]] HeapBlock at(Address block) const noexcept {
        const Mark* mark = block % step == 0 ? marks_.find(block) : nullptr;
        return decode(block, mark ? mark->load(relaxed) : 0);
    }

    /// Does nothing unless a live block starts at `block`.
    void add_flag(Address block, HeapBlock::Flag flag) noexcept;

    /// Says whose pages a chunk holds. A null `arena` forgets them.
    void set_arena(std::span<const std::byte> chunk, Arena* arena) noexcept;

    /// The arena that `address` lies in. Null if there is none, or the map is not in use.
    [[nodiscard]] Arena* arena_at(Address address) const noexcept {
        const std::atomic<Arena*>* arena = arenas_.find(address);
        return arena ? arena->load(relaxed) : nullptr;
    }

private:
    /// The flags, and above them the size. The size of a large block is in the marks of the
    /// addresses inside it instead, a digit in each, with no flags.
    using Mark = std::atomic<std::uint16_t>;

    static constexpr auto relaxed = std::memory_order_relaxed;
    static constexpr int flag_bits = 4;
    static constexpr unsigned flag_mask = (1U << flag_bits) - 1;
    static constexpr int digit_bits = 16 - flag_bits;
    static constexpr std::size_t large = (std::size_t{1} << digit_bits) - 1;
    static constexpr std::size_t digits = sizeof(std::size_t) > 4 ? 4 : 3;

    [[nodiscard]] HeapBlock decode(Address block, unsigned bits) const noexcept {
        if ((bits & flag_mask) == 0)
            return {};
        const std::size_t size = bits >> flag_bits;
        return {bits & flag_mask, size < large ? size : large_size(block)};
    }

    static Address place_of_digit(Address block, std::size_t digit) noexcept {
        return block + (2 * step * (digit + 1));
    }

    [[nodiscard]] std::size_t large_size(Address block) const noexcept;
    void add_carefully(Address block, std::size_t size, unsigned flags) noexcept;
    void set_mark(Address address, std::size_t size, unsigned flags) noexcept;

    std::atomic<Address> begin_{0};
    std::atomic<Address> end_{0};
    std::atomic<bool> has_gaps_{false};
    AddressTable<Mark, std::countr_zero(step)> marks_;
    AddressTable<std::atomic<Arena*>, std::countr_zero(page_size)> arenas_;
};

COSTATE_VARIABLE(HeapMap, heap_map);

} // namespace costate::detail
