#pragma once

// A save that has been read and checked. It points into the JSON for the game's own values, whose
// types only a replay knows.

#include "machine/machine_data.hpp"
#include "saves/catalogue.hpp"
#include "saves/check/json_field.hpp"
#include "saves/check/saved_data.hpp"
#include "saves/names.hpp"
#include "saves/record/tape_format.hpp"

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace costate::detail {

struct SavedAnswer {
    Query query{};
    /// What `Query::made` has made.
    ValueKind kind{};
    /// Whom it was put to, by their place in the document, if the save has them.
    std::optional<std::size_t> machine;
    std::optional<std::size_t> object;
    std::int64_t action = 0;
    /// As `AnswerHeader::place`.
    std::uint32_t place = 0;
    const Json* value = nullptr;
};

/// What a call that a replay skips did to the data. It was the `nth` of `count` of its kind.
struct SavedCall {
    Skipped kind{};
    std::uint32_t nth = 0;
    std::uint32_t count = 0;
    SavedPast past;
};

/// A stretch of a frame's body, and the wait or the checkpoint that it led to, if any.
struct SavedStep {
    /// Its place in time among all stretches. It is zero if it has no past.
    std::uint64_t stamp = 0;
    SavedPast past;
    std::vector<SavedCall> calls;
    std::vector<SavedAnswer> answers;
    bool is_checkpoint = false;
    /// Empty unless it led to a wait.
    std::string shape;
    int line = 0;
    Digest digest;
    const Json* result = nullptr;
    /// The values of the `Saved` locals after that.
    std::span<const Json> saved;
};

struct SavedFrame;

/// What a wait that a frame is suspended on has got to.
struct SavedWait {
    /// Null unless it has ended.
    const Json* result = nullptr;
    /// It has ended, but a pause has kept its parent from acting on that.
    bool is_ending = false;
    bool is_attached = false;
    /// The `Resumable` that it is on has been destroyed, or assigned another child.
    bool is_gone = false;
    /// A patch has added it, so it starts afresh.
    bool is_new = false;
    /// For the fields of a leaf.
    Field json{nullptr, "wait"};
    /// Empty if there is nothing to say of any.
    std::vector<SavedWait> parts;
    std::shared_ptr<const SavedFrame> frame;
};

struct SavedFrame {
    /// Null if only a replay of its parent can make it, as the function of that name.
    const Listing* listing = nullptr;
    std::string function;
    const Json* arguments = nullptr;
    /// As `code_number_of`. It is zero in version 1.
    std::uint64_t code = 0;
    Status status = Status::waiting;
    Flaw restart = Flaw::none;
    bool is_first_child = false;
    bool has_guards_off = false;
    Duration time{};
    /// The starts of those in it, if the save has the game's data.
    std::vector<std::int64_t> stopwatches;
    std::vector<SavedStep> history;
    SavedWait wait;
    std::unique_ptr<SavedFrame> successor;
    /// By which references find its arguments and `Saved` locals, and the values of those at the
    /// save.
    std::optional<std::uint64_t> number;
    std::span<const Json> saved;
};

struct SavedEvent {
    std::size_t object = 0;
    Field json;
    /// For one that a machine has kept, the place among its `frames` of the state that it is for.
    std::size_t layer = 0;
};

struct SavedMachine {
    std::uint64_t id = 0;
    std::optional<std::string> name;
    /// Null for one that is detached, or a local.
    const Named* named = nullptr;
    bool is_detached = false;
    bool is_local = false;
    /// `pause` was called; and it stood still, for whatever reason.
    bool wants_pause = false;
    bool is_halted = false;
    double speed = 1;
    std::optional<Clock> clock;
    std::optional<std::size_t> group;
    /// Those that last ran in it, in the order that they came. It may be empty if there is only
    /// one.
    std::vector<std::size_t> resumables;
    /// The pushed states from the lowest up, and then the one that runs.
    std::vector<SavedFrame> frames;
    std::vector<SavedEvent> kept;
};

struct SavedObject {
    ValueKind kind{};
    /// Null for a local, and for a signal that a patch has removed.
    const Named* named = nullptr;
    /// For the fields of its kind.
    Field json{nullptr, "objects"};
    /// A named machine's, or the one that a resumable last ran in.
    std::optional<std::size_t> machine;
    /// Those of that machine, if it has been destroyed.
    std::uint64_t ended_id = 0;
    std::string ended_name;
    /// Null for a resumable that has finished.
    std::unique_ptr<SavedFrame> frame;
    Place place;
};

struct Document {
    /// The place of the machine with that id.
    [[nodiscard]] std::optional<std::size_t> find_machine(std::uint64_t id) const noexcept;

    /// It is replayed by the rules of 1.1.
    bool is_version_1 = false;
    bool has_data = false;
    /// What a load will report, whatever its replay does.
    std::vector<SaveProblem> new_machines;
    std::optional<SaveProblem> first_restart;
    Duration now{};
    double carry = 0;
    std::uint64_t ticks = 0;
    std::uint64_t last_id = 0;
    /// In spawn order.
    std::vector<SavedMachine> machines;
    std::vector<SavedObject> objects;
    std::vector<SavedEvent> events;
    /// Events that nothing can receive were queued. They still make a tick check conditions twice.
    bool has_idle_events = false;
    /// A wait that spans several lines has the last of them.
    bool has_last_lines = false;
};

/// Refuses a document that is no save, newer, or past a limit.
void check_format(const Json& json);

/// For a document that has passed that check. Refuses one that is damaged, or that has a state or
/// an object that the game does not. `version_count` is that of its data.
Document read_document(const Json& json, const Catalogue& catalogue, const NameTable& names,
                       std::size_t version_count);

/// Refuses the save that has just made `json`, if a load would refuse that.
void check_loadable(const Json& json, const Catalogue& catalogue, const NameTable& names);

} // namespace costate::detail
