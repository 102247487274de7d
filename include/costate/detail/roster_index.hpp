#pragma once

// `Roster` with its members as plain addresses, and its ids as plain numbers.

#include <costate/detail/handle.hpp>
#include <costate/detail/tags.hpp>

#include <cstddef>
#include <cstdint>
#include <iterator>

namespace costate::detail {

struct RosterEntry {
    /// Null once it has been erased.
    void* member;
    std::uint64_t id;
};

/// The part of a roster that a loop reads.
struct RosterIndex {
    /// In the order of their ids.
    RosterEntry* entries = nullptr;
    std::size_t entry_count = 0;
    std::size_t size = 0;
    /// It is among the fields of a `Saves`, which has to be told what states read of it.
    bool is_saved = false;
};

struct MemberType {
    TypeId id;
    std::size_t size;
    std::size_t alignment;
    void (*make)(void* place, void* argument);
    void (*destroy)(void* member) noexcept;
};

/// `argument` is for `type.make`.
RosterIndex* make_roster(SchedulerData& scheduler, const MemberType& type, void* argument);
/// Destroys all members now, newest first. Their exit actions may still use the roster.
void destroy_members(RosterIndex* index) noexcept;
void drop(RosterIndex& index) noexcept;

void* add_member(RosterIndex& index);
void erase_member(RosterIndex& roster, std::uint64_t id) noexcept;
void erase_members(RosterIndex& roster) noexcept;

[[nodiscard]] std::uint64_t id_of_member(const RosterIndex& roster, const void* member);
[[nodiscard]] void* member_with_id(const RosterIndex& roster, std::uint64_t id) noexcept;
[[noreturn]] void refuse_missing_member();
[[noreturn]] void refuse_end_of_roster();

// For a roster that `is_saved`.
void note_loop(const RosterIndex& roster) noexcept;
[[nodiscard]] std::size_t ask_members(const RosterIndex& roster) noexcept;

/// The place of the first entry with a later id.
[[nodiscard]] std::size_t place_after(const RosterIndex& roster, std::uint64_t id) noexcept;

/// It goes by its member's id, so it stays valid whatever is added or erased.
template <class T>
class RosterIterator {
public:
    using iterator_category = std::forward_iterator_tag;
    using value_type = std::remove_const_t<T>;
    using difference_type = std::ptrdiff_t;
    using pointer = T*;
    using reference = T&;

    RosterIterator() noexcept = default;
    explicit RosterIterator(const RosterIndex& roster) noexcept : roster_(&roster) {
        if (roster.is_saved)
            note_loop(roster);
        go_to(0);
    }

    T& operator*() const { return *operator->(); }

    // In the replay of a damaged save, a roster may lack the members that its `size` has counted.
    T* operator->() const {
        if (!entry_.member) [[unlikely]]
            refuse_end_of_roster();
        return static_cast<T*>(entry_.member);
    }

    RosterIterator& operator++() noexcept {
        const bool is_in_place =
            place_ < roster_->entry_count && roster_->entries[place_].id == entry_.id;
        go_to(is_in_place ? place_ + 1 : place_after(*roster_, entry_.id));
        return *this;
    }

    RosterIterator operator++(int) noexcept {
        const RosterIterator before = *this;
        ++*this;
        return before;
    }

    bool operator==(const RosterIterator& other) const noexcept {
        return entry_.member == other.entry_.member;
    }

private:
    void go_to(std::size_t place) noexcept {
        for (place_ = place; place_ < roster_->entry_count; ++place_) {
            entry_ = roster_->entries[place_];
            prefetch_later_member();
            if (entry_.member) [[likely]]
                return;
        }
        entry_ = {};
    }

    /// Members come to lie scattered as they come and go, so the processor cannot guess the next.
    void prefetch_later_member() const noexcept {
#ifdef __GNUC__
        constexpr std::size_t ahead = 48;
        if (place_ + ahead < roster_->entry_count)
            __builtin_prefetch(roster_->entries[place_ + ahead].member);
        // Without this, g++ sees a function with no effect and drops the calls to it.
        __asm__ volatile("");
#endif
    }

    const RosterIndex* roster_ = nullptr;
    std::size_t place_ = 0;
    RosterEntry entry_{};
};

} // namespace costate::detail
