#include "schedule/resumables.hpp"

#include "machine/frames.hpp"

#include <memory>

namespace costate::detail {
namespace {

void withdraw(ResumableChild& child) noexcept {
    if (!child.machine)
        return;
    const MachinePin machine{std::exchange(child.machine, nullptr)};
    (child.previous ? child.previous->next : machine->extras->children) = child.next;
    if (child.next)
        child.next->previous = child.previous;
    if (SchedulerData& scheduler = scheduler_of(machine.get()); Arena::of(&child) != &scheduler)
        --scheduler.foreign_frames;
}

} // namespace

ResumableChild* make_child(StateFactory factory) {
    auto child = std::make_unique<ResumableChild>();
    child->frame = factory.make(factory.context);
    if (!child->frame) {
        refuse("a Resumable was given an empty State. A State can be started only once: call its "
               "function again to make a new one");
    }
    if (child->frame->tracked)
        track_holder(*child->frame, child.get());
    return child.release();
}

ResumableChild* share(ResumableChild* child) noexcept {
    if (child)
        ++child->references;
    return child;
}

void drop(ResumableChild& child) noexcept {
    if (--child.references > 0)
        return;
    withdraw(child);
    delete &child;
}

void enrol(SchedulerData& scheduler, MachineData& machine, ResumableChild& child) {
    if (child.machine == &machine)
        return;
    Extras& extras = machine.need_extras();
    withdraw(child);
    child.machine = share(&machine);
    child.previous = nullptr;
    child.next = std::exchange(extras.children, &child);
    if (child.next)
        child.next->previous = &child;
    if (Arena::of(&child) != &scheduler)
        ++scheduler.foreign_frames;
}

ResumableChild* find_abandoned(const MachineData& machine) noexcept {
    ResumableChild* child = machine.extras ? machine.extras->children : nullptr;
    while (child && !(child->abandoned && child->waiter))
        child = child->next;
    return child;
}

} // namespace costate::detail
