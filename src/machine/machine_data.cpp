#include "machine/machine_data.hpp"

namespace costate::detail {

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
    if (machine.extras)
        Arena::deallocate(machine.extras);
    Arena::deallocate(&machine);
}

} // namespace costate::detail
