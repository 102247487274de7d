#pragma once

// Gives the library's objects, and the queue of events, what a save has for them.

#include "saves/replay/bindings.hpp"
#include "saves/replay/value_reader.hpp"

#include <cstddef>
#include <vector>

namespace costate::detail {

class ObjectLoader {
public:
    ObjectLoader(const Catalogue& catalogue, const NameTable& names,
                 LoadBindings& bindings) noexcept
        : scheduler_(bindings.scheduler), bindings_(bindings), document_(bindings.document),
          reader_(catalogue, names, &bindings) {}

    /// Restores those that are there. What it cannot goes in `problems`, unless that is null.
    void restore_objects(std::vector<SaveProblem>* problems);
    /// Replaces all that is queued. It comes after the last `restore_objects`.
    void restore_events(std::vector<SaveProblem>& problems);
    /// Reports the objects that have come out otherwise than the save says.
    void report_mismatches(std::vector<SaveProblem>& problems);
    /// For waiters that are owed something with no event for it, as after a patch.
    void request_hand_overs() const noexcept;

private:
    bool restore(const SavedObject& saved, void* target);
    bool queue_event(const Field& json, ChannelData& channel);
    [[nodiscard]] SaveProblem problem_of(const SavedObject& object, std::string_view what) const;

    SchedulerData& scheduler_;
    LoadBindings& bindings_;
    const Document& document_;
    ValueReader reader_;
};

/// Drops all the events that are queued.
void clear_events(SchedulerData& scheduler) noexcept;

} // namespace costate::detail
