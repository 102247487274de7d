#include "saves/replay/member_loader.hpp"

#include "saves/objects.hpp"
#include "saves/problems.hpp"
#include "schedule/recorder.hpp"

#include <costate/on_exit.hpp>
#include <costate/stopwatch.hpp>
#include <costate/sync.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <unordered_map>
#include <unordered_set>

namespace costate::detail {
namespace {

/// Members are made and destroyed as in a replay, so that they start nothing and play no sound.
class QuietScope {
public:
    explicit QuietScope(SchedulerData& scheduler) noexcept
        : arena_(&scheduler), scheduler_(scheduler),
          stage_(std::exchange(scheduler.load_stage, LoadStage::replaying)) {}
    QuietScope(const QuietScope&) = delete;
    QuietScope& operator=(const QuietScope&) = delete;
    ~QuietScope() { scheduler_.load_stage = stage_; }

private:
    ArenaScope arena_;
    SchedulerData& scheduler_;
    LoadStage stage_;
};

void destroy_member(const Holder& holder) noexcept {
    if (holder.object)
        holder.roster->destroy(header_before(holder.object));
}

} // namespace

void show(const Holder& holder, bool is_shown) noexcept {
    if (holder.roster && holder.object)
        holder.roster->show(header_before(holder.object), is_shown);
}

MemberLoader::MemberLoader(GameData& game) noexcept
    : game_(game), scheduler_(game.scheduler), last_member_(scheduler_.last_member) {
    scheduler_.retain();
    game.replay = this;
}

void MemberLoader::unstage() noexcept {
    if (has_staged_ && !has_replaced_) {
        const QuietScope quiet{scheduler_};
        game_.is_replaying = is_staging_ = true;
        for (auto& [key, member] : std::views::reverse(members_)) {
            if (member.is_staged)
                destroy_member(*member.holder);
        }
    }
}

MemberLoader::~MemberLoader() {
    unstage();
    if (has_staged_ || !ghosts.empty())
        scheduler_.last_member = last_member_;
    for (auto& [key, member] : members_)
        member.holder->lost = nullptr;
    members_.clear();
    rosters_.clear();
    game_.is_replaying = false;
    game_.replay = nullptr;
    scheduler_.release();
}

std::vector<Holder*> MemberLoader::stage(const SavedData& data, NameTable& names) {
    const QuietScope quiet{scheduler_};
    has_staged_ = game_.is_replaying = is_staging_ = true;
    saved_last_member_ = data.last_member;
    std::unordered_map<std::string_view, std::vector<std::size_t>> by_roster;
    for (std::size_t place = 1; place < data.holders.size(); ++place)
        by_roster[data.holders[place].roster].push_back(place);

    std::vector<Holder*> holders(data.holders.size());
    holders.front() = &game_.root();
    std::vector<std::size_t> order{0};
    for (std::size_t next = 0; next < order.size(); ++next) {
        Holder& owner = *holders[order[next]];
        const SavedHolder& saved = data.holders[order[next]];
        const std::span<void* const> located = game_.locate(owner);
        const std::vector<void*> addresses(located.begin(), located.end());
        for (std::size_t index = 0; index < addresses.size(); ++index) {
            const LayoutEntry& entry = owner.layout->entries[index];
            RosterData* roster = entry.members ? roster_at(addresses[index]) : nullptr;
            if (!roster)
                continue;
            const std::size_t members_before = members_.size();
            stage_roster(*roster, owner);
            if (members_.size() > members_before && !saved.is_gone &&
                !saved.versions.front()->contains(entry.key)) {
                refuse_load(fmt::format(
                    "the game is made with members in the Roster '{}', which the save lacks. "
                    "Add them after the game has been made or loaded",
                    owner.key_of(index)));
            }
            auto listed = by_roster.extract(owner.key_of(index));
            for (const std::size_t place :
                 listed ? std::move(listed.mapped()) : std::vector<std::size_t>{}) {
                if (saved.is_gone && !data.holders[place].is_gone)
                    refuse_damage("a member that has gone has one that has not");
                Member& member = find_or_make(*roster, data.holders[place].id);
                member.is_in_save = !data.holders[place].is_gone;
                holders[place] = member.holder.get();
                order.push_back(place);
            }
        }
    }
    if (!by_roster.empty()) {
        refuse_load(
            fmt::format("the save has members of the Roster '{}', which this game lacks. Add it to "
                        "fields, or convert old saves before the load",
                        by_roster.begin()->first));
    }
    check_alive();
    for (std::size_t place = 0; place < holders.size(); ++place)
        game_.add_names(*holders[place], names, data.holders[place].is_gone);
    scheduler_.last_member = last_member_;
    game_.is_replaying = is_staging_ = false;
    return holders;
}

// What the game or a member is made with may have more to it than its fields, so it is used again.
void MemberLoader::stage_roster(RosterData& roster, const Holder& owner) {
    ++roster.references;
    rosters_.push_back(Owned<RosterIndex>{&roster});
    const bool is_owner_new = !game_.first_data.contains(owner.id) ||
                              (owner.roster && members_.at({owner.id, owner.roster}).is_staged);
    for (const RosterEntry& entry : std::span{roster.entries, roster.entry_count}) {
        if (entry.member && (is_owner_new || game_.is_first(entry.id)))
            adopt(header_before(entry.member));
    }
}

MemberLoader::Member& MemberLoader::adopt(MemberHeader& header) {
    Holder& holder = game_.follow(header);
    Member& member = members_[{header.id, &header.roster()}];
    member.holder.reset(holder.share());
    holder.lost = &has_lost_;
    return member;
}

MemberLoader::Member& MemberLoader::find_or_make(RosterData& roster, std::uint64_t id) {
    if (const auto found = members_.find({id, &roster}); found != members_.end()) {
        check_alive();
        return found->second;
    }
    // The members that its constructor adds get the ids that they had.
    scheduler_.last_member = id;
    Member* member = nullptr;
    roster.make(id, [&](MemberHeader& header) { member = &adopt(header); });
    member->is_staged = true;
    return *member;
}

bool MemberLoader::has(const MemberHeader& header) const noexcept {
    return header.noted && holder_of(header)->lost == &has_lost_;
}

void MemberLoader::replace_members(const std::function<void()>& stop_machines) {
    if (!has_staged_)
        return stop_machines();
    {
        // An exit action may erase a member that is to be used again.
        const bool erasures_waited = std::exchange(scheduler_.chores.erasures_wait, true);
        const auto finish = on_exit([&] { scheduler_.chores.erasures_wait = erasures_waited; });
        stop_machines();
        destroy_old_members();
        // These are to be destroyed as in a replay, when a `Machine` only lets go of its machine.
        for (auto& [key, member] : members_) {
            if (!member.is_in_save && !member.is_staged && member.holder->object)
                destroy_machines_of(*member.holder);
        }
    }
    has_replaced_ = true;
    scheduler_.last_member = last_member_ = saved_last_member_;
    for (const Owned<RosterIndex>& roster : rosters_)
        roster_of(*roster).drop_entries();
    for (auto& [key, member] : members_) {
        RosterData& roster = *member.holder->roster;
        if (roster.entry_count == 0 || roster.entries[roster.entry_count - 1].id < key.first)
            roster.add_entry(key.first);
    }
    check_alive();
}

// Their destructors may add and erase more.
void MemberLoader::destroy_old_members() noexcept {
    constexpr int most_rounds = 100;
    bool any = true;
    for (int round = 0; round < most_rounds && std::exchange(any, false); ++round) {
        for (const Owned<RosterIndex>& roster : rosters_) {
            std::vector<std::uint64_t> old;
            for (const RosterEntry& entry : std::span{roster->entries, roster->entry_count}) {
                if (entry.member && !has(header_before(entry.member)))
                    old.push_back(entry.id);
            }
            for (const std::uint64_t id : std::views::reverse(old))
                erase_member(*roster, id);
            const QuietScope quiet{scheduler_};
            while (Erased* spare = roster_of(*roster).spares.pop())
                roster_of(*roster).destroy(*spare);
        }
        for (; Erased* erased = scheduler_.chores.erased.pop(); any = true) {
            erased->next = nullptr;
            if (!has(static_cast<MemberHeader&>(*erased)))
                erased->eraser->destroy(*erased);
        }
    }
}

void MemberLoader::destroy_machines_of(Holder& holder) {
    const std::span<void* const> located = game_.locate(holder);
    const std::vector<void*> addresses(located.begin(), located.end());
    for (std::size_t index = 0; index < addresses.size(); ++index) {
        const LayoutEntry& entry = holder.layout->entries[index];
        if (entry.type->kind == ValueKind::machine)
            *static_cast<Machine*>(addresses[index]) = {};
        const RosterData* roster = entry.members ? roster_at(addresses[index]) : nullptr;
        for (std::size_t place = 0; roster && place < roster->entry_count; ++place) {
            if (void* member = roster->entries[place].member)
                destroy_machines_of(game_.follow(header_before(member)));
        }
    }
}

void MemberLoader::check_alive() const {
    if (has_lost_) {
        refuse("load has failed: a member of a Roster was destroyed as the save was put in place. "
               "Keep each "
               "Roster for as long as its owner, and empty it with clear()");
    }
}

MemberHeader& MemberLoader::add_again(RosterData& roster) {
    if (is_staging_)
        return header_before(find_or_make(roster, scheduler_.last_member + 1).holder->object);
    RecordedBody* body = recorded_body();
    const Boxed id = body ? body->recall(Query::added, {.action = game_.number_of(roster)},
                                         value_type<std::uint64_t>)
                          : Boxed{};
    const auto found = id.get()
                           ? members_.find({*static_cast<const std::uint64_t*>(id->value), &roster})
                           : members_.end();
    Holder* holder = found != members_.end() ? found->second.holder.get() : nullptr;
    if (!holder || !holder->object) {
        if (ghosts.empty() && !has_staged_)
            last_member_ = scheduler_.last_member;
        const std::uint64_t highest = members_.empty() ? 0 : members_.rbegin()->first.first;
        const std::uint64_t ghost_id =
            std::max({first_ghost_id, highest, scheduler_.last_member}) + 1;
        roster.add_entry(ghost_id);
        holder = ghosts.emplace_back(find_or_make(roster, ghost_id).holder.get());
    }
    changed.push_back(holder);
    show(*holder, true);
    return header_before(holder->object);
}

void MemberLoader::erase_again(MemberHeader& member) noexcept {
    if (!is_staging_ && has(member) &&
        attempt([&] { changed.push_back(holder_of(member)); }, [] {}))
        show(*holder_of(member), false);
}

// A patched stretch may look for a member that its past lacks. If the save has that, it was there
// then.
void MemberLoader::find_again(RosterData& roster, std::uint64_t id) noexcept {
    const auto found = is_staging_ ? members_.end() : members_.find({id, &roster});
    if (found == members_.end() || !found->second.is_in_save)
        return;
    Holder* holder = found->second.holder.get();
    if (!holder->is_recalled && !holder->is_present() &&
        attempt([&] { changed.push_back(holder); }, [] {}))
        show(*holder, true);
}

void MemberLoader::show_saved() noexcept {
    if (has_staged_ && !has_replaced_)
        return;
    for (auto& [key, member] : members_)
        show(*member.holder, member.is_in_save);
}

void MemberLoader::remove_others(const std::function<bool(const Holder&)>& is_needed) noexcept {
    if (has_staged_ && !has_replaced_)
        return;
    show_saved();
    const QuietScope quiet{scheduler_};
    const bool was_replaying = std::exchange(game_.is_replaying, true);
    std::unordered_set<const Holder*> owners_of_spares;
    // A destructor may add a ghost, which is the last.
    for (std::size_t left = 2 * members_.size() + 100; !members_.empty() && left > 0; --left) {
        auto node = members_.extract(std::prev(members_.end()));
        Holder& holder = *node.mapped().holder;
        holder.lost = nullptr;
        holder.is_recalled = false;
        if (!holder.object || (node.mapped().is_in_save && holder.is_present()))
            continue;
        show(holder, false);
        if (holder.roster->identity.links.place &&
            (owners_of_spares.contains(&holder) || is_needed(holder))) {
            owners_of_spares.insert(&owner_of(*holder.roster));
            keep_as_spare(holder);
        } else {
            destroy_member(holder);
        }
        if (holder.id > last_member_)
            holder.roster->drop_gaps();
    }
    for (const Owned<RosterIndex>& roster : rosters_)
        roster_of(*roster).drop_gaps();
    if (has_staged_ || !ghosts.empty())
        scheduler_.last_member = last_member_;
    has_staged_ = false;
    changed.clear();
    ghosts.clear();
    game_.is_replaying = was_replaying;
}

// It is no part of the game, so it holds nothing, and no save has it.
void MemberLoader::keep_as_spare(Holder& holder) noexcept {
    holder.roster->spares.push(header_before(holder.object));
    const auto let_go = [&] {
        const std::span<void* const> addresses = game_.locate(holder);
        for (std::size_t index = 0; index < addresses.size(); ++index) {
            const ValueKind kind = holder.layout->entries[index].type->kind;
            if (kind == ValueKind::hold)
                *static_cast<Hold*>(addresses[index]) = {};
            else if (kind == ValueKind::permit)
                *static_cast<Permit*>(addresses[index]) = {};
            else if (kind == ValueKind::stopwatch)
                *static_cast<Stopwatch*>(addresses[index]) = {};
            else if (void* target = has_identity(kind) ? target_at(addresses[index]) : nullptr)
                identity_of(kind, target).is_ignored = true;
        }
    };
    attempt(let_go, [] {});
}

} // namespace costate::detail
