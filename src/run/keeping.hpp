#pragma once

// How a machine that is held keeps the events of the signals that it waits on.

#include "schedule/events.hpp"
#include "schedule/scheduler_data.hpp"

namespace costate::detail {

/// Has the waits of a machine that has just been held note what they are sent.
void start_keeping(SchedulerData& scheduler, MachineData& machine) noexcept;

/// Undoes that for a part of its tree, which may be null.
void stop_keeping(SchedulerData& scheduler, MachineData& machine, Node* top) noexcept;

/// Has the waits that are yet to be offered an event note it, as their machine is held.
void note_offers(const MachineData& machine) noexcept;

/// Adds the event, unless it is the last there already. Past the limit the machine gets a pending
/// fault instead, and this returns false.
bool keep(SchedulerData& scheduler, MachineData& machine, Event& event) noexcept;

/// Adds an event, and takes over a share of it. Either succeeds or changes nothing.
void add_kept(KeptEvents& kept, Event& event);

/// Takes out the oldest event with its share. Null if there is none.
Event* take_kept(KeptEvents& kept) noexcept;

/// Puts `older` in front of what is there.
void prepend_kept(KeptEvents& kept, const KeptEvents& older) noexcept;

/// Whether the machine is yet to be offered an event that a hold would keep.
bool has_offers_to_keep(const MachineData& machine) noexcept;

} // namespace costate::detail
