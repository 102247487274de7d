#pragma once

#include "base/queue.hpp"
#include "machine/machine_data.hpp"

namespace costate::detail {

struct Erased;

class Eraser {
public:
    virtual void destroy(Erased& erased) noexcept = 0;

protected:
    ~Eraser() = default;
};

/// An object that may own machines, and is to be destroyed between their code.
struct Erased {
    Erased* next = nullptr;
    Eraser* eraser = nullptr;
};

/// What is to be done once no machine's code is on the call stack.
struct Chores {
    /// True whenever there is something below.
    bool any = false;

    Queue<Erased> erased;
    /// One of those is being destroyed, or a caller still needs one.
    bool erasures_wait = false;

    /// The machines that the end of a hold has freed, linked by `Membership::next_affected`. The
    /// list has a share of each.
    MachineData* freed = nullptr;
    /// They are being run, or a caller has more to stop first.
    bool freed_wait = false;

    /// Some machine's `Whereabouts` say that it is displaced, or it has an `ended_loan`.
    bool has_suspects = false;
};

} // namespace costate::detail
