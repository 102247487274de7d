#include "saves/data/game_data.hpp"

#include "saves/hash.hpp"
#include "saves/objects.hpp"
#include "saves/record/recording.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace costate::detail {
namespace {

/// The body that is making the present call, if it is one of that scheduler's.
Recording* recording_in(const SchedulerData& scheduler) noexcept {
    RecordedBody* body = recorded_body();
    return body && &body->scheduler == &scheduler ? static_cast<Recording*>(body) : nullptr;
}

} // namespace

RosterData* roster_at(const void* handle) noexcept {
    return static_cast<RosterData*>(static_cast<RosterIndex*>(target_at(handle)));
}

GameData::GameData(SchedulerData& its_scheduler, Catalogue& catalogue, void* game, LayoutOf layout,
                   const void* saves)
    : scheduler(its_scheduler), catalogue_(catalogue), game_(game), layout_(layout(game)),
      last_first_member_(scheduler.last_member), addresses_(layout_.entries.size()) {
    if (Noted* earlier = std::exchange(scheduler.noted_game, nullptr))
        earlier->forget_object();
    // Fields that are declared after the `Saves` have not been made yet.
    layout_.locate(game, addresses_);
    const auto is_later = [&](const void* field) {
        return contains(field) && std::less<>{}(saves, field);
    };
    if (!contains(saves) || std::ranges::none_of(addresses_, is_later))
        root();
}

void GameData::close() noexcept {
    game_ = nullptr;
    if (Noted* noted = std::exchange(scheduler.noted_game, nullptr))
        noted->forget_object();
}

Holder& GameData::root() {
    if (scheduler.noted_game) [[likely]]
        return static_cast<Holder&>(*scheduler.noted_game);
    const ArenaScope scope{&scheduler};
    auto* holder = new Holder{game_};
    scheduler.noted_game = holder;
    for (Holder* each : present_holders()) {
        if (each->id <= last_first_member_ && !first_data.contains(each->id))
            first_data.emplace(each->id, copy_data(*each));
    }
    return *holder;
}

Holder* GameData::holder_at(const void* address) const noexcept {
    const MemberHeader* member = member_at(scheduler, address);
    return member ? holder_of(*member) : nullptr;
}

Holder& GameData::follow(MemberHeader& member) {
    if (!member.noted) {
        const ArenaScope scope{&scheduler};
        member.noted = new Holder{member};
    }
    return *holder_of(member);
}

void GameData::follow_roster(RosterData& roster, Holder& owner, std::size_t field) {
    if (&scheduler_of(&roster) != &scheduler) {
        refuse(
            fmt::format("the Roster '{}' is of another scheduler. Give each scheduler a Saves and "
                        "fields of its own",
                        owner.key_of(field)));
    }
    for (const RosterEntry& entry : std::span{roster.entries, roster.entry_count}) {
        if (entry.member)
            follow(header_before(entry.member));
    }
    if (Noted* old = std::exchange(roster.owner, owner.share()))
        old->release();
    roster.field = field;
    roster.is_saved = true;
}

std::span<void* const> GameData::locate(Holder& holder) {
    const UnrecordedScope unrecorded;
    if (!holder.layout) {
        const RosterData* roster = holder.roster;
        holder.layout =
            roster ? &owner_of(*roster).layout->entries[roster->field].members(holder.object)
                   : &layout_;
        if (listed_layouts_.insert(holder.layout).second) {
            for (const ListedType& type : holder.layout->types)
                catalogue_.add(type);
        }
    }
    const std::vector<LayoutEntry>& entries = holder.layout->entries;
    addresses_.resize(entries.size());
    if (holder.layout->locate(holder.object, addresses_) != entries.size()) {
        refuse(fmt::format("the fields of a {} have changed in number. List the same members each "
                           "time, and keep what comes and goes in a Roster or a container",
                           type_name(entries.front().type->id)));
    }
    for (std::size_t index = 0; index < entries.size(); ++index) {
        RosterData* roster = entries[index].members ? roster_at(addresses_[index]) : nullptr;
        if (roster && (roster->owner != &holder || roster->field != index))
            follow_roster(*roster, holder, index);
    }
    return addresses_;
}

std::optional<std::size_t> GameData::find_entry(Holder& holder, const void* address,
                                                const ValueType& type) {
    const std::span<void* const> addresses = locate(holder);
    for (std::size_t index = 0; index < addresses.size(); ++index) {
        if (addresses[index] == address && holder.layout->entries[index].type->id == type.id)
            return index;
    }
    return std::nullopt;
}

Version& GameData::refresh(Holder& holder) {
    const ArenaScope scope{&scheduler};
    const UnrecordedScope unrecorded;
    return Version::refresh(holder, locate(holder));
}

std::vector<Boxed> GameData::copy_data(Holder& holder) {
    const std::span<void* const> addresses = locate(holder);
    const ArenaScope outside{nullptr};
    std::vector<Boxed> copies(addresses.size());
    for (std::size_t index = 0; index < copies.size(); ++index) {
        if (const DataType* data = holder.layout->entries[index].data)
            copies[index].reset(data->copy(addresses[index], nullptr));
    }
    return copies;
}

std::vector<Holder*> GameData::present_holders() {
    std::vector<Holder*> holders{&root()};
    for (std::size_t next = 0; next < holders.size(); ++next) {
        const std::span<void* const> addresses = locate(*holders[next]);
        const std::vector<LayoutEntry>& entries = holders[next]->layout->entries;
        for (std::size_t index = 0; index < entries.size(); ++index) {
            const RosterData* roster =
                entries[index].members ? roster_at(addresses[index]) : nullptr;
            for (std::size_t place = 0; roster && place < roster->entry_count; ++place) {
                if (void* member = roster->entries[place].member)
                    holders.push_back(&follow(header_before(member)));
            }
        }
    }
    return holders;
}

void GameData::add_names(Holder& holder, NameTable& names, bool is_gone) {
    const std::span<void* const> addresses = locate(holder);
    for (std::size_t index = 0; index < addresses.size(); ++index)
        names.add(holder.key_of(index), *holder.layout->entries[index].type, addresses[index],
                  is_gone);
}

void GameData::touch(Holder& holder) {
    if (skipped_calls > 0 && holder.object) {
        Owned<Version> version{refresh(holder).share()};
        touched.push_back({Owned{holder.share()}, std::move(version), holder.is_present()});
    }
}

void GameData::note_found(MemberHeader& member) noexcept {
    Holder* holder = holder_of(member);
    if (Recording* body = holder ? recording_in(scheduler) : nullptr)
        body->with_pasts([holder](PastRecorder& pasts) { pasts.reach(*holder); });
    else if (holder)
        attempt([&] { touch(*holder); }, [this] { has_lost_touch = true; });
}

void GameData::note_loop(RosterData& roster) noexcept {
    if (Recording* body = recording_in(scheduler))
        return body->with_pasts([&roster](PastRecorder& pasts) { pasts.loop(roster); });
    for (std::size_t place = 0; skipped_calls > 0 && place < roster.entry_count; ++place) {
        if (void* member = roster.entries[place].member)
            note_found(header_before(member));
    }
}

void GameData::note_added(MemberHeader& member) noexcept {
    Holder* holder = holder_of(member);
    if (!holder)
        return;
    // If this fails, it does so again in a save, which says why.
    attempt([&] { locate(*holder); }, [] {});
    if (skipped_calls > 0) {
        attempt([&] { touched.push_back({Owned{holder->share()}, Owned<Version>{}, false}); },
                [this] { has_lost_touch = true; });
    }
    if (Recording* body = recording_in(scheduler)) {
        body->note(Query::added, {.action = number_of(member.roster())}, value_type<std::uint64_t>,
                   &member.id);
        body->with_pasts([holder](PastRecorder& pasts) { pasts.reach(*holder, /*is_new=*/true); });
    }
}

std::int64_t GameData::number_of(const RosterData& roster) const noexcept {
    return shortened(hash_of_text(owner_of(roster).layout->entries[roster.field].key));
}

} // namespace costate::detail
