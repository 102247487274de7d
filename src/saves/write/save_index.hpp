#pragma once

// What a save refers to, and by which numbers.

#include "saves/address_ranges.hpp"
#include "saves/data/holder.hpp"
#include "saves/format.hpp"
#include "saves/names.hpp"
#include "schedule/scheduler_data.hpp"

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <unordered_map>
#include <vector>

namespace costate::detail {

/// One of the library's objects. Its number is its place among them.
struct IndexedObject {
    ValueKind kind;
    /// Null for a local.
    const Named* named;
    /// Its data, if the kind has an identity.
    void* target;
    /// It is named, or a history that is saved makes it.
    bool can_be_found;
};

struct IndexedMachine {
    MachineData* data;
    bool is_named = false;
    /// A replay or a saved value gives it to whatever owns it.
    bool is_local = false;
};

class SaveIndex {
public:
    /// Refuses a named object that is of another scheduler, or has been moved from.
    SaveIndex(SchedulerData& scheduler, const NameTable& names);

    /// The number of a named object, or of one that a state has made. Nothing for any other.
    std::optional<std::size_t> number_of(std::uint64_t serial);
    /// The same, if it has been given one.
    [[nodiscard]] std::optional<std::size_t> known_number_of(std::uint64_t serial) const {
        return look_up(numbers_, serial);
    }

    /// Null if it has been destroyed.
    IndexedMachine* find_machine(std::uint64_t id) noexcept;

    /// A machine that has been destroyed, if anything still refers to it. Else null.
    [[nodiscard]] const MachineData* find_ended_machine(std::uint64_t id) const {
        return look_up(ended_, id).value_or(nullptr);
    }

    /// By which a reference finds the frame's `Saved` locals.
    std::size_t number_of(const Frame& frame);

    [[nodiscard]] std::optional<std::size_t> known_number_of(const Frame& frame) const {
        return look_up(frame_numbers_, &frame);
    }

    /// It may visit a frame twice.
    void for_each_frame(const std::function<void(Frame&)>& visit) const;
    /// The running frame that `address` lies in, or null.
    Frame* find_frame(const void* address);
    /// Whether it is in such a frame, or in what one keeps alive.
    bool is_owned_by_frame(const void* address);
    /// A reference to a `Saved` local or a library object in that frame.
    std::optional<Json> refer_to_local(const Frame& frame, const void* address,
                                       const ValueType& type);
    /// A reference to an argument that one of `open_frames` owns.
    std::optional<Json> refer_to_argument(const void* address, const ValueType& type);

    /// Those above the frame that is being written.
    std::vector<Frame*> open_frames;
    /// It grows as locals are met.
    std::deque<IndexedObject> objects;
    /// The members that values refer to, and that have gone.
    std::vector<Holder*> gone_members;
    /// In spawn order.
    std::vector<IndexedMachine> machines;

private:
    std::unordered_map<std::uint64_t, std::size_t> numbers_;
    std::unordered_map<std::uint64_t, const Identity*> made_;
    std::unordered_map<std::uint64_t, const MachineData*> ended_;
    std::unordered_map<const Frame*, std::size_t> frame_numbers_;
    // By address. Few saves need them, so `find_frame` fills them on its first use.
    AddressRanges<Frame*> frames_;
    AddressRanges<> kept_;
    std::unordered_map<const void*, std::uint64_t> machine_ids_;
    std::unordered_map<const void*, std::uint64_t> made_serials_;
};

/// Calls `refuse(cause)` for a library object that is not whole, or not of this scheduler.
void check_named(const SchedulerData& scheduler, const Named& named,
                 void (*refuse)(std::string_view));

} // namespace costate::detail
