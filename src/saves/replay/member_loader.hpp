#pragma once

#include "saves/check/saved_data.hpp"
#include "saves/data/game_data.hpp"
#include "saves/names.hpp"

#include <cstdint>
#include <functional>
#include <map>
#include <utility>
#include <vector>

namespace costate::detail {

/// Makes each member of a roster that a save or its pasts have, once, and destroys those that the
/// save lacks at the end. A ghost is a member that a replay adds and the save knows nothing of.
class MemberLoader final : RosterReplay {
public:
    explicit MemberLoader(GameData& game) noexcept;
    MemberLoader(const MemberLoader&) = delete;
    MemberLoader& operator=(const MemberLoader&) = delete;
    ~MemberLoader();

    /// Makes the members beside the game's present ones, and names all fields. Gives a holder for
    /// each of the save's.
    std::vector<Holder*> stage(const SavedData& data, NameTable& names);
    /// Destroys them again, unless they have been put in place.
    void unstage() noexcept;

    /// Calls `stop_machines`, and then puts the staged members in place of the present ones, all
    /// hidden.
    void replace_members(const std::function<void()>& stop_machines);

    /// While this is true, `add` and `erase` only show and hide.
    void set_replaying(bool is_replaying) noexcept { game_.is_replaying = is_replaying; }
    /// Throws if the game's code has destroyed a member or a roster.
    void check_alive() const;

    /// Shows the save's own members, and hides the others.
    void show_saved() noexcept;
    /// Destroys those others. One that `is_needed` stays hidden until the next load.
    void remove_others(const std::function<bool(const Holder&)>& is_needed) noexcept;

    /// The members that the replay has shown or hidden since this was cleared.
    std::vector<Holder*> changed;
    std::vector<Holder*> ghosts;

private:
    struct Member {
        Owned<Holder> holder;
        bool is_in_save = false;
        /// It has been made here, and so has no entry.
        bool is_staged = false;
    };

    void stage_roster(RosterData& roster, const Holder& owner);
    Member& adopt(MemberHeader& header);
    Member& find_or_make(RosterData& roster, std::uint64_t id);
    [[nodiscard]] bool has(const MemberHeader& header) const noexcept;
    void destroy_old_members() noexcept;
    /// And those of its own members.
    void destroy_machines_of(Holder& holder);
    void keep_as_spare(Holder& holder) noexcept;
    MemberHeader& add_again(RosterData& roster) override;
    void erase_again(MemberHeader& member) noexcept override;
    void find_again(RosterData& roster, std::uint64_t id) noexcept override;

    GameData& game_;
    SchedulerData& scheduler_;
    /// By id, so each is after the owner of its roster.
    std::map<std::pair<std::uint64_t, const RosterData*>, Member> members_;
    std::vector<Owned<RosterIndex>> rosters_;
    /// What the scheduler's `last_member` is to be at the end.
    std::uint64_t last_member_;
    std::uint64_t saved_last_member_ = 0;
    bool is_staging_ = false;
    bool has_staged_ = false;
    bool has_replaced_ = false;
    bool has_lost_ = false;
};

/// Gives the member's roster that member, or takes it away.
void show(const Holder& holder, bool is_shown) noexcept;

} // namespace costate::detail
