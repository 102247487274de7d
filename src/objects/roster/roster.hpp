#pragma once

// A roster's data, and what a `Saves` does with it.

#include "machine/identity.hpp"
#include "objects/roster/id_table.hpp"
#include "schedule/scheduler_data.hpp"

#include <costate/detail/recording.hpp>
#include <costate/detail/roster_index.hpp>

#include <cstddef>
#include <cstdint>

namespace costate::detail {

struct RosterData; // NOLINT(cppcoreguidelines-virtual-class-destructor): it is final

/// Stands just before each member.
struct MemberHeader : Erased {
    [[nodiscard]] RosterData& roster() const noexcept;

    std::uint64_t id;
    Noted* noted = nullptr;
};

inline MemberHeader& header_before(const void* member) noexcept {
    return static_cast<MemberHeader*>(const_cast<void*>(member))[-1];
}

inline void* member_of(MemberHeader& header) noexcept {
    return &header + 1;
}

/// A member whose constructor is running. Its entry has no member yet.
struct Unfinished {
    Unfinished* outer;
    std::uint64_t id;
    /// Null once it has been erased.
    void* member;
};

struct RosterData final : RosterIndex, Eraser {
    RosterData(const MemberType& member_type, void* given) noexcept
        : type(member_type), argument(given) {}

    /// Where a member is in its block, after a word and its header.
    [[nodiscard]] std::size_t offset() const noexcept {
        constexpr std::size_t least = sizeof(std::uint64_t) + sizeof(MemberHeader);
        return (least + type.alignment - 1) / type.alignment * type.alignment;
    }

    /// Where the address of a member that has not been erased is kept, or null.
    [[nodiscard]] void** find(std::uint64_t id) const noexcept;

    /// Adds an entry with no member. Its id must be the highest.
    void add_entry(std::uint64_t id);
    /// Keeps the gaps few, since each costs a loop a mispredicted branch.
    void tidy() noexcept;
    void drop_gaps() noexcept;
    /// For a load, which takes charge of the members.
    void drop_entries() noexcept;

    /// Makes a member that has no entry. `before(header)` is called ahead of its constructor.
    template <std::invocable<MemberHeader&> Before>
    MemberHeader& make(std::uint64_t id, Before before) {
        MemberHeader& header = allocate_member(id);
        undo_on_failure(
            [&] {
                before(header);
                const UnrecordedScope unrecorded;
                type.make(member_of(header), argument);
            },
            [&] { discard_member(header); });
        return header;
    }

    /// For a load: gives the member's entry its member, or takes that away.
    void show(MemberHeader& header, bool is_shown) noexcept;

    void destroy(Erased& erased) noexcept override;

    MemberType type;
    void* argument;
    IdTable table;
    Unfinished* unfinished = nullptr;
    /// The `Roster` has one, and what a `Saves` notes has others.
    std::size_t references = 1;
    Identity identity;
    /// If it `is_saved`: a share of what it is a field of, and its place among those fields.
    Noted* owner = nullptr;
    std::size_t field = 0;
    /// Members that only a replay has needed, and that a state may still refer to. They last until
    /// the next load.
    Queue<Erased> spares;

private:
    MemberHeader& allocate_member(std::uint64_t id);
    void discard_member(MemberHeader& header) noexcept;
};

inline RosterData& MemberHeader::roster() const noexcept {
    return static_cast<RosterData&>(*eraser);
}

inline RosterData& roster_of(const RosterIndex& roster) noexcept {
    return static_cast<RosterData&>(const_cast<RosterIndex&>(roster));
}

/// The member that `address` lies in, or null. It may have been erased.
MemberHeader* member_at(const SchedulerData& scheduler, const void* address) noexcept;

/// Is told what code does with the rosters that are among a game's fields.
class RosterWatcher {
public:
    virtual void note_found(MemberHeader& member) noexcept = 0;
    virtual void note_loop(RosterData& roster) noexcept = 0;
    /// These come before and after a member's constructor.
    virtual void note_adding(MemberHeader& member) = 0;
    virtual void note_added(MemberHeader& member) noexcept = 0;
    /// What `add` and `erase` do in a replay.
    virtual MemberHeader& add_again(RosterData& roster) = 0;
    virtual void erase_again(MemberHeader& member) noexcept = 0;
    /// A replay is about to look for that member, which it may show.
    virtual void find_again(RosterData& roster, std::uint64_t id) noexcept = 0;
    /// By which an answer tells this roster from others.
    [[nodiscard]] virtual std::int64_t number_of(const RosterData& roster) const noexcept = 0;

    /// `add` and `erase` only show and hide the members that a load has made.
    bool is_replaying = false;

protected:
    ~RosterWatcher() = default;
};

} // namespace costate::detail
