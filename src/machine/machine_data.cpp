#include "machine/machine_data.hpp"

namespace costate::detail {

void give_name(MachineData& machine, std::string_view name) {
    auto* copy = static_cast<char*>(Arena::of(&machine).allocate(name.size() + 1));
    copy[name.copy(copy, name.size())] = '\0';
    machine.name = copy;
    machine.owns_name = true;
}

MachineData* share(MachineData* machine) noexcept {
    if (machine)
        ++machine->references;
    return machine;
}

void drop(MachineData& machine) noexcept {
    if (--machine.references > 0)
        return;
    if (machine.owns_name)
        Arena::deallocate(const_cast<char*>(machine.name));
    if (machine.extras) {
        leave_any_list(machine.extras->membership);
        leave_any_list(machine.extras->ended);
        Arena::deallocate(machine.extras);
    }
    Arena::deallocate(&machine);
}

} // namespace costate::detail
