#pragma once

// What a `Saves` knows of a game that lists its fields.

#include "machine/frames.hpp"
#include "saves/catalogue.hpp"
#include "saves/data/holder.hpp"
#include "saves/names.hpp"

#include <optional>
#include <span>
#include <unordered_map>
#include <unordered_set>
#include <vector>

namespace costate::detail {

/// What a load does in place of a replay's `add` and `erase`.
class RosterReplay {
public:
    virtual MemberHeader& add_again(RosterData& roster) = 0;
    virtual void erase_again(MemberHeader& member) noexcept = 0;
    virtual void find_again(RosterData& roster, std::uint64_t id) noexcept = 0;

protected:
    ~RosterReplay() = default;
};

/// A holder that other code may have changed during a call that a replay skips.
struct Touch {
    Owned<Holder> holder;
    /// How it was before. The version may be null.
    Owned<Version> version;
    bool was_present;
};

class GameData final : public RosterWatcher {
public:
    /// `saves` is where the `Saves` stands, which may be in the game.
    GameData(SchedulerData& its_scheduler, Catalogue& catalogue, void* game, LayoutOf layout,
             const void* saves);

    /// The `Saves` has been destroyed, and the game may follow.
    void close() noexcept;
    [[nodiscard]] bool is_closed() const noexcept { return game_ == nullptr; }

    Holder& root();

    /// The bytes of the game.
    [[nodiscard]] std::span<const std::byte> bytes() const noexcept {
        return {static_cast<const std::byte*>(game_), layout_.object_size};
    }

    [[nodiscard]] bool contains(const void* address) const noexcept {
        return lies_in(address, {game_, layout_.object_size});
    }

    /// That of the member that `address` lies in, or null.
    [[nodiscard]] Holder* holder_at(const void* address) const noexcept;

    /// Starts to follow a member of a roster that is saved.
    Holder& follow(MemberHeader& member);

    /// Where the entries of a holder's object are, until the next call. It also starts to follow
    /// the rosters among them.
    std::span<void* const> locate(Holder& holder);

    std::optional<std::size_t> find_entry(Holder& holder, const void* address,
                                          const ValueType& type);

    Version& refresh(Holder& holder);

    /// A copy of each entry that is data, on the heap. The others are null.
    std::vector<Boxed> copy_data(Holder& holder);

    /// The game and all members, each after its roster's owner.
    std::vector<Holder*> present_holders();

    void add_names(Holder& holder, NameTable& names, bool is_gone = false);

    /// Notes how it is before other code can change it, if a skipped call is under way.
    void touch(Holder& holder);

    void note_found(MemberHeader& member) noexcept override;
    void note_loop(RosterData& roster) noexcept override;
    void note_adding(MemberHeader& member) override { follow(member); }
    void note_added(MemberHeader& member) noexcept override;
    MemberHeader& add_again(RosterData& roster) override { return replay->add_again(roster); }
    void erase_again(MemberHeader& member) noexcept override { replay->erase_again(member); }
    void find_again(RosterData& roster, std::uint64_t id) noexcept override {
        replay->find_again(roster, id);
    }
    [[nodiscard]] std::int64_t number_of(const RosterData& roster) const noexcept override;

    SchedulerData& scheduler;
    /// How many skipped calls are under way, and what has been touched since the first began.
    std::size_t skipped_calls = 0;
    std::vector<Touch> touched;
    /// Memory ran out as a touch was noted.
    bool has_lost_touch = false;
    /// Null except during a load.
    RosterReplay* replay = nullptr;
    /// The data that the game, and the members that it was made with, began with. By id.
    std::unordered_map<std::uint64_t, std::vector<Boxed>> first_data;

    /// Whether a member with that id was there before the `Saves`.
    [[nodiscard]] bool is_first(std::uint64_t id) const noexcept {
        return id <= last_first_member_;
    }

private:
    void follow_roster(RosterData& roster, Holder& owner, std::size_t field);

    Catalogue& catalogue_;
    void* game_;
    const Layout& layout_;
    std::uint64_t last_first_member_;
    std::unordered_set<const Layout*> listed_layouts_;
    std::vector<void*> addresses_;
};

/// The data of the `Roster` at `handle`. Null if that has been moved from.
RosterData* roster_at(const void* handle) noexcept;

} // namespace costate::detail
