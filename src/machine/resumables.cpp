#include "machine/resumables.hpp"

#include "memory/blocks.hpp"

namespace costate::detail {
namespace {

void leave_machine(ResumableChild& child) noexcept {
    if (!child.machine)
        return;
    const MachinePin machine{std::exchange(child.machine, nullptr)};
    machine->extras->children.remove(child);
    if (Arena& arena = Arena::of(machine.get()); home_of_block(&child) != &arena)
        --arena.ownership.foreign_frames;
}

} // namespace

void move_to_machine(MachineData& machine, ResumableChild& child) {
    if (child.machine == &machine)
        return;
    Extras& extras = machine.need_extras();
    leave_machine(child);
    child.machine = share(&machine);
    extras.children.add(child);
    if (Arena& arena = Arena::of(&machine); home_of_block(&child) != &arena)
        ++arena.ownership.foreign_frames;
}

void make_newest(ResumableChild& child) noexcept {
    child.machine->extras->children.remove(child);
    child.machine->extras->children.add(child);
}

ResumableChild* find_abandoned(const MachineData& machine) noexcept {
    ResumableChild* child = machine.newest_child();
    while (child && !(child->abandoned && child->waiter))
        child = child->older;
    return child;
}

void release_child(ResumableCall& call) noexcept {
    ResumableChild* child = call.child;
    if (!child || child->waiter != &call)
        return;
    child->waiter = nullptr;
    child->frame = std::exchange(call.frame, nullptr);
    if (child->frame)
        child->frame->parent = nullptr;
}

void drop(ResumableChild& child) noexcept {
    if (--child.references > 0)
        return;
    leave_machine(child);
    delete &child;
}

} // namespace costate::detail
