#include <costate/detail/roster_index.hpp>

#include "machine/lifetimes.hpp"
#include "machine/tree.hpp"
#include "objects/roster/id_table.hpp"
#include "run/runner.hpp"

#include <costate/detail/recording.hpp>

#include <algorithm>
#include <span>

namespace costate::detail {
namespace {

/// Stands just before each member.
struct MemberHeader : Erased {
    std::uint64_t id;
};

MemberHeader& header_before(const void* member) noexcept {
    return static_cast<MemberHeader*>(const_cast<void*>(member))[-1];
}

constexpr std::size_t rounded_up(std::size_t size, std::size_t multiple) noexcept {
    return (size + multiple - 1) / multiple * multiple;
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

    [[nodiscard]] std::size_t offset() const noexcept {
        return rounded_up(sizeof(MemberHeader), type.alignment);
    }

    /// Where the address of a member that has not been erased is kept, or null.
    [[nodiscard]] void** find(std::uint64_t id) const noexcept {
        for (Unfinished* each = unfinished; each; each = each->outer) {
            if (each->id == id)
                return each->member ? &each->member : nullptr;
        }
        RosterEntry* entry = table.find(id);
        return entry && entry->member ? &entry->member : nullptr;
    }

    void show_entries() noexcept {
        entries = table.entries().begin();
        entry_count = table.entries().size();
    }

    /// Keeps the gaps few, since each costs a loop a mispredicted branch.
    void tidy() noexcept {
        if (entry_count > size + size / 8 + 16 && !unfinished) {
            table.compact();
            show_entries();
        }
    }

    // The member's destructor may destroy the roster.
    void destroy(Erased& erased) noexcept override {
        auto* member = reinterpret_cast<std::byte*>(&static_cast<MemberHeader&>(erased) + 1);
        void* block = member - offset();
        type.destroy(member);
        erased.eraser = nullptr;
        Arena::deallocate(block);
    }

    MemberType type;
    void* argument;
    IdTable table;
    Unfinished* unfinished = nullptr;
};

RosterData& roster_of(const RosterIndex& roster) noexcept {
    return static_cast<RosterData&>(const_cast<RosterIndex&>(roster));
}

/// Whether a spawn from outside all machines is running a state that refers to the member. The
/// caller may be about to assign the result to it.
bool is_being_spawned_for(const SchedulerData& scheduler, const Referent& member) noexcept {
    const Activation* outermost = scheduler.outermost_activation();
    return outermost && outermost->is_spawning && !scheduler.sweep.group &&
           find_node(outermost->machine->root, [&](Node& node) {
               return is_frame(node) && refers_into(static_cast<Frame&>(node), member);
           });
}

/// Hides the member, if it is there, and queues it to be destroyed.
void hide_member(RosterData& roster, std::uint64_t id) noexcept {
    void** place = roster.find(id);
    if (!place)
        return;
    SchedulerData& scheduler = scheduler_of(&roster);
    roster.size -= roster.table.find(id)->member ? 1 : 0;
    void* member = std::exchange(*place, nullptr);
    scheduler.chores.erased.push(header_before(member));
    if (is_being_spawned_for(scheduler, {member, roster.type.size}))
        scheduler.chores.erasures_wait = true;
}

/// Calls `hide(roster)`, and has what it hides destroyed.
template <std::invocable<RosterData&> Hide>
void erase_with(RosterIndex& index, Hide hide) noexcept {
    SchedulerData& scheduler = scheduler_of(&index);
    const auto change = Change::always(scheduler).unless_dropped(Effect::alters);
    if (!change)
        return;
    const CallScope scope{*change};
    hide(roster_of(index));
    roster_of(index).tidy();
    scheduler.request_chores();
    do_chores(scheduler, false);
}

void hide_all(RosterData& roster) noexcept {
    for (const Unfinished* each = roster.unfinished; each; each = each->outer)
        hide_member(roster, each->id);
    for (std::size_t place = roster.entry_count; place-- > 0;)
        hide_member(roster, roster.entries[place].id);
}

} // namespace

RosterIndex* make_roster(SchedulerData& scheduler, const MemberType& type, void* argument) {
    check_library(scheduler);
    return ::new (scheduler.allocate(sizeof(RosterData))) RosterData{type, argument};
}

void destroy_members(RosterIndex* index) noexcept {
    if (!index)
        return;
    RosterData& roster = roster_of(*index);
    SchedulerData& scheduler = scheduler_of(index);
    const CallScope scope{Change::always(scheduler)};
    Chores& chores = scheduler.chores;
    const bool erasures_waited = std::exchange(chores.erasures_wait, true);
    const bool freed_waited = std::exchange(chores.freed_wait, true);
    // Exit actions may add and erase more.
    for (bool any = true; std::exchange(any, false);) {
        Queue<Erased> own;
        for (Queue<Erased> all = std::exchange(chores.erased, {}); Erased* erased = all.pop();) {
            erased->next = nullptr;
            (erased->eraser == &roster ? own : chores.erased).push(*erased);
        }
        for (; Erased* erased = own.pop(); any = true)
            roster.destroy(*erased);
        any = any || roster.size > 0;
        hide_all(roster);
    }
    chores.erasures_wait = erasures_waited;
    chores.freed_wait = freed_waited;
    do_chores(scheduler, false);
}

void drop(RosterIndex& roster) noexcept {
    roster_of(roster).table.reset();
    Arena::deallocate(&roster_of(roster));
}

void* add_member(RosterIndex& index) {
    RosterData& roster = roster_of(index);
    SchedulerData& scheduler = scheduler_of(&roster);
    check_library(scheduler);
    if (scheduler.closed && scheduler.calls == 0) {
        refuse("add was called on a Roster whose Scheduler has been destroyed. Declare the "
               "Scheduler before its rosters");
    }
    const ArenaScope scope{&scheduler};
    roster.table.make_room(scheduler);
    roster.show_entries();
    auto* block = static_cast<std::byte*>(scheduler.allocate(roster.offset() + roster.type.size));
    void* member = block + roster.offset();
    const std::uint64_t id = ++scheduler.last_member;
    MemberHeader& header = *::new (&header_before(member)) MemberHeader{{nullptr, &roster}, id};
    tag_block(TagKind::object, member, roster.type.size, roster.type.id, {roster.argument});
    roster.table.add(scheduler, id);
    roster.show_entries();

    // A state that the constructor starts may erase the member, which has to outlast this call.
    Unfinished made{roster.unfinished, id, member};
    roster.unfinished = &made;
    const bool erasures_waited = std::exchange(scheduler.chores.erasures_wait, true);
    const auto finish = [&] {
        roster.unfinished = made.outer;
        scheduler.chores.erasures_wait = erasures_waited;
    };
    const UnrecordedScope unrecorded;
    undo_on_failure([&] { roster.type.make(member, roster.argument); },
                    [&] {
                        finish();
                        scheduler.chores.erased.take(
                            [&](const Erased& each) { return &each == &header; });
                        header.eraser = nullptr;
                        Arena::deallocate(block);
                    });
    finish();
    if (made.member) {
        roster.table.find(id)->member = member;
        ++roster.size;
    }
    return member;
}

void erase_member(RosterIndex& roster, std::uint64_t id) noexcept {
    if (roster_of(roster).find(id))
        erase_with(roster, [id](RosterData& data) { hide_member(data, id); });
}

void erase_members(RosterIndex& roster) noexcept {
    erase_with(roster, hide_all);
}

std::uint64_t id_of_member(const RosterIndex& roster, const void* member) {
    const auto* header = static_cast<const std::byte*>(member) - sizeof(MemberHeader);
    if (!scheduler_of(&roster).contains(header) ||
        header_before(member).eraser != &roster_of(roster)) {
        refuse("a Roster was given an object that is not one of its members. Pass a reference that "
               "add, find or a loop of this roster gave, and not a copy");
    }
    return header_before(member).id;
}

void* member_with_id(const RosterIndex& roster, std::uint64_t id) noexcept {
    void* const* place = roster_of(roster).find(id);
    return place ? *place : nullptr;
}

void refuse_missing_member() {
    refuse("Roster::at was given the Id of a member that has gone, or is of another roster. Use "
           "find, which gives null for one");
}

std::size_t place_after(const RosterIndex& roster, std::uint64_t id) noexcept {
    const std::span entries{roster.entries, roster.entry_count};
    return static_cast<std::size_t>(std::ranges::upper_bound(entries, id, {}, &RosterEntry::id) -
                                    entries.begin());
}

} // namespace costate::detail
