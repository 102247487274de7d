#pragma once

// Rebuilds frames by running them again. It leaves each tree frozen: no wait of it has begun.

#include "saves/record/recording.hpp"
#include "saves/replay/bindings.hpp"
#include "saves/replay/line_check.hpp"
#include "saves/replay/rejoin.hpp"
#include "saves/replay/value_reader.hpp"
#include "saves/write/value_writer.hpp"

#include <cstddef>
#include <unordered_set>
#include <utility>
#include <vector>

namespace costate::detail {

class Replay {
public:
    Replay(SavesData& saves, const NameTable& names, LoadBindings& bindings,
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

    /// The states that are to start again, and still have their old waits. Outer ones are first.
    Restart* restarts = nullptr;
    /// Frames that were waiting for a thaw to switch their guards on.
    std::unordered_set<const Node*> with_guards_off;

private:
    class Body;

    /// Why the frame that is being replayed cannot go on, if it cannot.
    using Outcome = std::optional<SaveProblem>;

    enum class Stage : std::uint8_t { untouched, under_way, whole, broken };

    bool replay_machine(std::size_t place, bool is_last_try);
    void replay_named_resumables();
    Outcome replay_resumable(std::size_t number);
    /// `slot` holds the frame that a replay of its parent has made, if any, and then this one.
    Outcome replay_in(Frame*& slot, Node* parent, const SavedFrame& saved);
    Outcome replace_frame(Frame*& slot, Node* parent, const SavedFrame& saved);
    Outcome replay_frame(Frame& frame, const SavedFrame& saved);
    Outcome replay_history(Frame& frame, const SavedFrame& saved,
                           std::vector<std::size_t>& resumables);
    Outcome check_wait(Frame& frame, const SavedStep& step, LineCheck& lines);
    bool restart(Frame& frame, const SavedFrame& saved);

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
    const Document& document_;
    ValueReader reader_;
    ValueWriter plain_values_;
    std::vector<SaveProblem>& problems_;
    /// Its machine is the one whose frames are being replayed.
    Activation activation_;
    std::size_t depth_ = 0;
    /// Of each object that is a resumable.
    std::vector<Stage> stages_;
    std::vector<std::pair<Frame*, const SavedFrame*>> with_saved_locals_;
    /// A property that the save does not have, with its value before the replay.
    struct OtherProperty {
        Owned<Channel> channel;
        Event* present;
        Json value;
    };
    std::vector<OtherProperty> other_properties_;
};

} // namespace costate::detail
