#include "objects/roster/roster.hpp"

#include "machine/lifetimes.hpp"
#include "machine/tree.hpp"
#include "run/runner.hpp"
#include "schedule/recorder.hpp"

#include <costate/detail/recording.hpp>

#include <algorithm>
#include <cstring>
#include <span>

namespace costate::detail {
namespace {

/// A member's block begins with this, less the member's offset in it. So the start of any block
/// tells whether it is a member's.
std::uintptr_t seal_for(const void* block) noexcept {
    return ~number_of(block);
}

void free_member(MemberHeader& header) noexcept {
    void* block = static_cast<std::byte*>(member_of(header)) - header.roster().offset();
    if (header.noted)
        header.noted->forget_object();
    header.eraser = nullptr;
    Arena::deallocate(block);
}

/// Null unless a `Saves` has the roster among its fields.
RosterWatcher* watcher_of(const RosterIndex& roster) noexcept {
    const Hooks* hooks = roster.is_saved ? scheduler_of(&roster).hooks : nullptr;
    return hooks && hooks->recorder ? hooks->recorder->rosters : nullptr;
}

/// Whether a spawn from outside all machines is running a state that refers to the member. The
/// caller may be about to assign the result to it.
bool is_being_spawned_for(const SchedulerData& scheduler, const Referent& member) noexcept {
    const Activation* outermost = scheduler.outermost_activation();
    return outermost && outermost->is_spawning && !scheduler.sweep.group &&
           find_frame(outermost->machine->root,
                      [&](const Frame& frame) { return refers_into(frame, member); });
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

MemberHeader& add_new(RosterData& roster) {
    SchedulerData& scheduler = scheduler_of(&roster);
    const std::uint64_t id = scheduler.last_member + 1;
    roster.add_entry(id);
    scheduler.last_member = id;

    // A state that the constructor starts may erase the member, which has to outlast this call.
    Unfinished made{roster.unfinished, id, nullptr};
    roster.unfinished = &made;
    const bool erasures_waited = std::exchange(scheduler.chores.erasures_wait, true);
    const auto finish = [&] {
        roster.unfinished = made.outer;
        scheduler.chores.erasures_wait = erasures_waited;
    };
    const auto begin = [&](MemberHeader& header) {
        made.member = member_of(header);
        if (RosterWatcher* watcher = watcher_of(roster))
            watcher->note_adding(header);
    };
    MemberHeader* header = nullptr;
    undo_on_failure([&] { header = &roster.make(id, begin); }, finish);
    finish();
    roster.show(*header, made.member != nullptr);
    return *header;
}

} // namespace

void** RosterData::find(std::uint64_t id) const noexcept {
    for (Unfinished* each = unfinished; each; each = each->outer) {
        if (each->id == id)
            return each->member ? &each->member : nullptr;
    }
    RosterEntry* entry = table.find(id);
    return entry && entry->member ? &entry->member : nullptr;
}

void RosterData::add_entry(std::uint64_t id) {
    table.make_room(scheduler_of(this));
    table.add(scheduler_of(this), id);
    entries = table.entries().begin();
    entry_count = table.entries().size();
}

void RosterData::tidy() noexcept {
    if (entry_count > size + size / 8 + 16 && !unfinished)
        drop_gaps();
}

void RosterData::drop_gaps() noexcept {
    if (entry_count == size)
        return;
    table.compact();
    entries = table.entries().begin();
    entry_count = table.entries().size();
}

void RosterData::drop_entries() noexcept {
    table.reset();
    entries = nullptr;
    entry_count = size = 0;
}

void RosterData::show(MemberHeader& header, bool is_shown) noexcept {
    RosterEntry* entry = table.find(header.id);
    if (!entry || (entry->member != nullptr) == is_shown)
        return;
    entry->member = is_shown ? member_of(header) : nullptr;
    is_shown ? ++size : --size;
}

MemberHeader& RosterData::allocate_member(std::uint64_t id) {
    auto* block = static_cast<std::byte*>(scheduler_of(this).allocate(offset() + type.size));
    const std::uintptr_t first = seal_for(block) - offset();
    std::memcpy(block, &first, sizeof first);
    void* member = block + offset();
    tag_block(TagKind::object, member, type.size, type.id, {argument});
    return *::new (&header_before(member)) MemberHeader{{nullptr, this}, id};
}

void RosterData::discard_member(MemberHeader& header) noexcept {
    scheduler_of(this).chores.erased.take([&](const Erased& each) { return &each == &header; });
    free_member(header);
}

void RosterData::destroy(Erased& erased) noexcept {
    auto& header = static_cast<MemberHeader&>(erased);
    // The member's destructor may destroy the roster.
    ++references;
    // Its fields are not to be read while it is half destroyed.
    if (Noted* noted = std::exchange(header.noted, nullptr))
        noted->forget_object();
    type.destroy(member_of(header));
    free_member(header);
    drop(*this);
}

RosterIndex* make_roster(SchedulerData& scheduler, const MemberType& type, void* argument) {
    check_library(scheduler);
    auto* roster = ::new (scheduler.allocate(sizeof(RosterData))) RosterData{type, argument};
    list_object(scheduler, roster->identity, ValueKind::roster, roster);
    return roster;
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
    while (Erased* spare = roster.spares.pop())
        roster.destroy(*spare);
    leave_any_list(roster.identity);
    chores.erasures_wait = erasures_waited;
    chores.freed_wait = freed_waited;
    do_chores(scheduler, false);
}

void drop(RosterIndex& index) noexcept {
    RosterData& roster = roster_of(index);
    if (--roster.references > 0)
        return;
    if (roster.owner)
        roster.owner->release();
    roster.table.reset();
    roster.~RosterData();
    Arena::deallocate(&roster);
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
    MemberHeader* header = nullptr;
    {
        const SkippedScope skipped{Skipped::add};
        RosterWatcher* watcher = watcher_of(roster);
        header = watcher && watcher->is_replaying ? &watcher->add_again(roster) : &add_new(roster);
    }
    if (RosterWatcher* watcher = watcher_of(roster))
        watcher->note_added(*header);
    return member_of(*header);
}

void erase_member(RosterIndex& roster, std::uint64_t id) noexcept {
    if (const void* member = member_with_id(roster, id)) {
        if (RosterWatcher* watcher = watcher_of(roster); watcher && watcher->is_replaying)
            return watcher->erase_again(header_before(member));
        erase_with(roster, [id](RosterData& data) { hide_member(data, id); });
    }
}

void erase_members(RosterIndex& roster) noexcept {
    note_loop(roster);
    if (const RosterWatcher* watcher = watcher_of(roster); !watcher || !watcher->is_replaying)
        return erase_with(roster, hide_all);
    for (std::size_t place = 0; place < roster.entry_count; ++place)
        erase_member(roster, roster.entries[place].id);
}

void note_loop(const RosterIndex& roster) noexcept {
    if (RosterWatcher* watcher = watcher_of(roster))
        watcher->note_loop(roster_of(roster));
}

std::size_t ask_members(const RosterIndex& roster) noexcept {
    const RosterWatcher* watcher = innermost_body ? watcher_of(roster) : nullptr;
    if (!watcher)
        return roster.size;
    return answer(Query::members, {.action = watcher->number_of(roster_of(roster))},
                  [&] { return roster.size; });
}

MemberHeader* member_at(const SchedulerData& scheduler, const void* address) noexcept {
    auto* block = static_cast<std::byte*>(scheduler.block_at(address));
    if (!block || is_poisoned(block))
        return nullptr;
    std::uintptr_t first = 0;
    std::memcpy(&first, block, sizeof first);
    constexpr std::uintptr_t largest_offset = 64;
    const std::uintptr_t offset = seal_for(block) - first;
    return offset > 0 && offset <= largest_offset ? &header_before(block + offset) : nullptr;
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
    RosterWatcher* watcher = watcher_of(roster);
    if (watcher && watcher->is_replaying)
        watcher->find_again(roster_of(roster), id);
    void* const* place = roster_of(roster).find(id);
    if (watcher && place)
        watcher->note_found(header_before(*place));
    return place ? *place : nullptr;
}

void refuse_missing_member() {
    refuse("Roster::at was given the Id of a member that has gone, or is of another roster. Use "
           "find, which gives null for one");
}

void refuse_end_of_roster() {
    refuse("an iterator at the end of a Roster was read. Compare it with end() first");
}

std::size_t place_after(const RosterIndex& roster, std::uint64_t id) noexcept {
    const std::span entries{roster.entries, roster.entry_count};
    return static_cast<std::size_t>(std::ranges::upper_bound(entries, id, {}, &RosterEntry::id) -
                                    entries.begin());
}

} // namespace costate::detail
