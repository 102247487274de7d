#pragma once

#include "saves/replay/displaced_storage.hpp"
#include "saves/replay/member_loader.hpp"

#include <cstddef>
#include <unordered_map>
#include <vector>

namespace costate::detail {

/// Gives the game and its members the data that a save has: that of a past for each stretch of the
/// replay, and that of the save itself at the end.
class DataLoader {
public:
    explicit DataLoader(GameData& game) noexcept : members(game), game_(game) {}

    /// Makes the members, names all fields, and reads all values. Refuses what does not fit the
    /// game.
    void read(const SavedData& data, const Catalogue& catalogue, NameTable& names);
    /// After a refusal, destroys those members, and undoes what their constructors and destructors
    /// have done to the data.
    void undo();

    /// Grows each container to the most that any past has, so that the replay need not move it.
    void make_room(DisplacedStorage& displaced);
    /// Leaves only what `past` has in the rosters.
    void begin_stretch(const SavedPast& past, Displaced& displaced);
    void put_back(const SavedPast& past, Displaced& displaced);
    /// For a stretch that has no past. It leaves what other such stretches have changed.
    void leave_pasts(Displaced& displaced);
    void put_back_saved(Displaced& displaced);

    MemberLoader members;

private:
    /// The value of each entry of the holder's layout, or null for one that is no data.
    struct Values {
        Holder* holder;
        std::vector<const void*> by_entry;
    };

    void read_holder(const SavedHolder& saved, Holder& holder, const Catalogue& catalogue,
                     const NameTable& names);
    const void* first_value(Holder& holder, std::size_t index);
    void assign(const Values& values, Displaced& displaced);
    void hide_recalled() noexcept;

    GameData& game_;
    std::vector<Boxed> boxes_;
    /// By their numbers.
    std::vector<Values> versions_;
    /// The number of the newest of each holder.
    std::vector<std::size_t> newest_;
    std::vector<std::pair<Owned<Holder>, std::vector<Boxed>>> old_data_;
    /// What the constructor gave the holder that is being read, once that is needed.
    std::vector<Boxed> made_with_;
    bool is_in_past_ = false;
};

} // namespace costate::detail
