#pragma once

#include "memory/tags.hpp"
#include "rewind/quarantine.hpp"
#include "schedule/scheduler_data.hpp"

#include <costate/rewind.hpp>

#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <vector>

namespace costate::detail {

/// `tag` must be of the kind `frame`.
inline const Frame& frame_of(const Tag& tag) noexcept {
    return *static_cast<const Frame*>(const_cast<const void*>(tag.address));
}

/// Heap memory that an arena seems to own.
struct HeapClaim {
    /// The word in the arena that points to it, and what that word is part of, if that is known.
    const void* place;
    const Tag* holder;
    std::size_t size;
    bool has_owner_layout;
};

/// Searches one arena for words that own heap memory. Nothing tells an owning pointer from another,
/// so it goes by the words around a pointer, who allocated its block, and where it stands.
class HeapCheck {
public:
    /// Raises an error unless the heap map sees the program's allocations.
    explicit HeapCheck(SchedulerData& scheduler);
    HeapCheck(const HeapCheck&) = delete;
    HeapCheck& operator=(const HeapCheck&) = delete;
    ~HeapCheck();

    /// As `Rewind::allow`.
    void allow(const void* object, std::size_t size);

    /// Also brings `pins` up to date.
    [[nodiscard]] std::optional<HeapClaim> find_claim();

    /// The blocks that the arena pointed to at the latest search or restore.
    [[nodiscard]] Pins& pins() noexcept { return pins_; }

private:
    /// A word that points to a live or retired block.
    struct Pointer {
        std::span<const std::byte> part;
        const std::byte* place;
        Address block;
    };

    Address& own_page_for(Address word) noexcept {
        return own_pages_[word / page_size % own_pages_.size()];
    }

    void find_pointers(std::span<const std::byte> part);
    void note_pointer(std::span<const std::byte> part, const std::byte* place);
    static std::optional<HeapClaim> judge(const Pointer& pointer) noexcept;

    SchedulerData& scheduler_;
    QuarantineUser quarantine_;
    Pins pins_;
    /// The numbers of some of the arena's pages. Most pointers lead to one, and need no look-up.
    std::array<Address, 1024> own_pages_{};
    // These keep their memory from one search to the next.
    std::vector<Pointer> pointers_;
    std::vector<Address> blocks_;
};

} // namespace costate::detail
