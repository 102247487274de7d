#pragma once

// Rebuilds frames by running them again. It leaves each tree frozen: no wait of it has begun.
//
// Stretches that have pasts run in the order that they first did, whatever their frames, so that
// what one frame points to is moved by another only if that happened in play too. The others run at
// once.

#include "saves/record/recording.hpp"
#include "saves/replay/bindings.hpp"
#include "saves/replay/data_loader.hpp"
#include "saves/replay/race_fit.hpp"
#include "saves/replay/rejoin.hpp"
#include "saves/replay/value_reader.hpp"
#include "saves/write/value_writer.hpp"

#include <cstddef>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <unordered_set>
#include <utility>
#include <vector>

namespace costate::detail {

class Replay {
public:
    /// `data` is null unless the document has the game's.
    Replay(SavesData& saves, const NameTable& names, LoadBindings& bindings, DataLoader* data,
           std::vector<SaveProblem>& problems);
    Replay(const Replay&) = delete;
    Replay& operator=(const Replay&) = delete;
    ~Replay();

    /// Replays all the document's machines and resumables.
    void run();

    /// Gives the `Saved` locals the values of the save again, since later replays may write them.
    void restore_saved_locals();
    /// The same for the properties that the save does not have, and a replay has set back.
    void restore_other_properties();
    /// Calls the `on` of each `while_active` that was on.
    void switch_guards_on();

    /// Reports each frame that has a word which `is_stale`, and has its state start again.
    void check_locals(const std::function<bool(std::uintptr_t)>& is_stale, std::string_view what);
    /// The same for each frame whose stopwatches are not those of the save.
    void check_stopwatches();
    /// Reports what the replay has made, and neither the save nor a frame has.
    void report_unsaved();
    /// The frames that have been replayed, wholly or in part.
    [[nodiscard]] std::vector<Frame*> frames() const;

    /// The states that are to start again, and still have their old waits. Outer ones are first.
    Restart* restarts = nullptr;
    /// Frames that were waiting for a thaw to switch their guards on.
    std::unordered_set<const Node*> with_guards_off;
    /// Machines with a branch that a patch has added.
    std::unordered_set<const MachineData*> with_new_waits;

private:
    class Body;

    /// Why the frame that is being replayed cannot go on, if it cannot.
    using Outcome = std::optional<SaveProblem>;

    enum class Stage : std::uint8_t { untouched, under_way, whole, broken };

    /// The replay of one frame.
    struct Job {
        Frame& frame;
        const SavedFrame& saved;
        MachinePin machine;
        /// That which its failure goes to. Null for a machine's state, and for a named resumable's.
        Job* parent;
        std::size_t depth;
        /// The number of the resumable that it is the child of.
        std::optional<std::size_t> resumable;
        /// Null once its history is over.
        std::unique_ptr<Body> body;
        /// Its function may have changed since the save.
        bool is_patched = false;
        bool has_failed = false;
    };

    /// Has `work` done in its turn, unless that has come. Returns whether it has to wait.
    bool put_off(std::uint64_t stamp, std::function<void()> work);
    [[nodiscard]] std::uint64_t first_stamp_of(const SavedFrame& saved) const noexcept;
    void replay_machine(std::size_t place);
    void replay_named_resumable(std::size_t number);
    Outcome replay_resumable(std::size_t number);
    /// `slot` holds the frame that a replay of its parent has made, if any, and then this one.
    Outcome replay_in(Frame*& slot, Node* parent, const SavedFrame& saved);
    Outcome replace_frame(Frame*& slot, Node* parent, const SavedFrame& saved);
    Outcome replay_frame(Frame& frame, const SavedFrame& saved,
                         std::optional<std::size_t> resumable = {});
    /// Takes the job as far as it is its turn.
    Outcome advance(Job& job);
    /// Restores what is below a frame whose history is over.
    Outcome restore_children(Job& job);
    /// Has the job's state start again, if it can. Else gives the failure back.
    Outcome give_up(Job& job, SaveProblem failure);
    /// For a failure that no caller is waiting for.
    void pass_up(Job& job, Outcome failure);
    /// Fails a job whose replay is over. `what` follows the name of its function.
    void reject(Job& job, std::string_view what);
    bool restart(Job& job);

    Outcome restore_wait(Wait& wait, const ResultType* results, const SavedWait& saved);
    Outcome restore_parts(Wait& wait, const ResultType* results, const SavedWait& saved);
    Outcome attach(ResumableCall& call);
    Outcome end_wait(Wait& wait, const ResultType* results, const Json& result);
    bool put_result(Wait& wait, const ResultType* results, const Json& result);
    /// Gives a property's present event the value, unless that is not one of its type.
    bool assign_value(Event& present, const Json& value);
    bool assign_saved(Frame& frame, std::span<const Json> values);

    /// `what` says how the replay differs.
    SaveProblem diverge(Node& where, std::string_view what) const;
    [[nodiscard]] MachineData& machine() const noexcept { return *activation_.machine; }

    SavesData& saves_;
    SchedulerData& scheduler_;
    LoadBindings& bindings_;
    DataLoader* data_;
    const Document& document_;
    ValueReader reader_;
    ValueWriter plain_values_;
    std::vector<SaveProblem>& problems_;
    /// Its machine is the one whose frames are being replayed.
    Activation activation_;

    std::deque<Job> jobs_;
    /// The one that is advancing.
    Job* job_ = nullptr;
    /// What has been put off, by its stamp.
    std::multimap<std::uint64_t, std::function<void()>> agenda_;
    /// The stamp of the latest work to have been taken from that.
    std::uint64_t turn_ = 0;
    /// Machines with a state whose arguments are not there yet.
    std::vector<std::size_t> unmade_;
    bool is_last_try_ = false;

    /// Of each object that is a resumable.
    std::vector<Stage> stages_;
    std::vector<Job*> resumable_jobs_;
    std::deque<Json> refitted_results_;
    /// A property that the save does not have, with its value before the replay.
    struct OtherProperty {
        Owned<Channel> channel;
        Event* present;
        Json value;
    };
    std::vector<OtherProperty> other_properties_;
};

} // namespace costate::detail
