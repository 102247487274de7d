#include "run/keeping.hpp"

#include "machine/tree.hpp"
#include "schedule/listeners.hpp"
#include "waits/wait_type.hpp"
#include "waits/withdraw.hpp"

namespace costate::detail {

void start_keeping(SchedulerData& scheduler, MachineData& machine) noexcept {
    for_each_node(machine.root, [&](Node& node) {
        // One that has ended, but whose frame has not resumed, is likely to be awaited again.
        if (!is_leaf(node) || (node.progress != Progress::idle && node.progress != Progress::ready))
            return;
        const WaitType& type = type_of(static_cast<Wait&>(node));
        if (!type.keeps_events && !type.note_while_held)
            return;
        // One on a signal of another scheduler is refused as it begins.
        auto& listener = static_cast<Listener&>(node);
        if (&scheduler_of(listener.channel) != &scheduler)
            return;
        listener.machine = &machine;
        listener.enrolled = with_channel;
        push_front(data_of(listener.channel).keepers, listener);
    });
}

void stop_keeping(SchedulerData& scheduler, MachineData& machine, Node* top) noexcept {
    for_each_node(top, [&](Node& node) {
        if (is_leaf(node))
            withdraw(scheduler, machine, static_cast<Wait&>(node));
    });
}

void note_offers(const MachineData& machine) noexcept {
    Listener* each = machine.page && machine.page->offers ? offers_to(machine) : nullptr;
    for (; each; each = each->links.next) {
        if (const auto note = type_of(*each).note_while_held)
            note(*each);
    }
}

bool keep(SchedulerData& scheduler, MachineData& machine, Event& event) noexcept {
    KeptEvents& kept = machine.extras->kept;
    if (kept.first && kept.last->event == &event)
        return true;
    if (kept.size >= scheduler.limits.events || !attempt([&] { add_kept(kept, event); }, [] {})) {
        machine.pending_fault = PendingFault::kept_too_much;
        return false;
    }
    ++event.other_shares;
    return true;
}

void add_kept(KeptEvents& kept, Event& event) {
    auto& entry = make_in<KeptEvent>(scheduler_of(event.channel));
    entry.event = &event;
    kept.push(entry);
    ++kept.size;
}

Event* take_kept(KeptEvents& kept) noexcept {
    KeptEvent* entry = kept.pop();
    if (!entry)
        return nullptr;
    --kept.size;
    Event* event = entry->event;
    Arena::deallocate(entry);
    return event;
}

void prepend_kept(KeptEvents& kept, const KeptEvents& older) noexcept {
    if (!older.first)
        return;
    kept.last = kept.first ? kept.last : older.last;
    older.last->next = std::exchange(kept.first, older.first);
    kept.size += older.size;
}

bool has_offers_to_keep(const MachineData& machine) noexcept {
    const Listener* first = machine.page && machine.page->offers ? offers_to(machine) : nullptr;
    return first && type_of(*first).keeps_events;
}

} // namespace costate::detail
