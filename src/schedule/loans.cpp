#include "schedule/loans.hpp"

#include "machine/lifetimes.hpp"
#include "machine/tree.hpp"
#include "memory/array.hpp"
#include "memory/call_stack.hpp"

#include <algorithm>

namespace costate::detail {
namespace {

/// The machine is stopped before it next runs in a tick, if it still borrows `local` by then. Its
/// owner may be about to end it or give it another state.
void note_ended_loan(MachineData& borrower, const volatile void* local) noexcept {
    SchedulerData& scheduler = scheduler_of(&borrower);
    borrower.extras->ended_loan = local;
    scheduler.chores.has_suspects = true;
    scheduler.request_chores();
}

/// The machines that have been given a frame's locals. It has a share of each.
class Borrowers final : public KeepAlive {
public:
    explicit Borrowers(Frame& lender) noexcept
        : KeepAlive(Role::borrowers, sizeof(Borrowers)), locals_(storage_of(lender)) {}

    ~Borrowers() override {
        for (MachineData* machine : machines_) {
            const volatile void* local = find_borrowed(*machine, locals_);
            if (local && attempt([&] { machine->need_extras(); }, [] {}))
                note_ended_loan(*machine, local);
            drop(*machine);
        }
        machines_.reset();
    }

    void add(MachineData& machine) {
        if (machines_.size() >= tidy_at_)
            tidy();
        machines_.push_back(scheduler_of(&machine), &machine);
        share(&machine);
    }

private:
    /// Forgets those that are listed twice, or borrow nothing any more.
    void tidy() noexcept {
        std::ranges::sort(machines_, {}, &MachineData::id);
        std::size_t left = 0;
        for (MachineData* machine : machines_) {
            if ((left == 0 || machines_[left - 1] != machine) &&
                (find_borrowed(*machine, locals_) || scheduler_of(machine).is_busy(*machine)))
                machines_[left++] = machine;
            else
                drop(*machine);
        }
        machines_.resize(left);
        tidy_at_ = 2 * left + 4;
    }

    Referent locals_;
    Array<MachineData*> machines_;
    std::size_t tidy_at_ = 4;
};

void lend_if_borrowed(Node& node, MachineData& borrower, const Frame& state) {
    if (!is_frame(node))
        return;
    auto& lender = static_cast<Frame&>(node);
    if (!refers_into(state, storage_of(lender)))
        return;
    KeepAlive** link = &lender.kept;
    while (*link && (*link)->role != KeepAlive::Role::borrowers)
        link = &(*link)->next;
    if (!*link)
        *link = new Borrowers{lender};
    static_cast<Borrowers*>(*link)->add(borrower);
}

/// A local that `state` borrows from an exit action's frame or from a plain function, or null.
const volatile void* find_brief_loan(const SchedulerData& scheduler, const Frame& state) noexcept {
    for (const volatile void* address : borrowed_by(state)) {
        if ((ending_frame && lies_in(address, storage_of(*ending_frame))) ||
            is_on_stack_inside(address, scheduler.active))
            return address;
    }
    return nullptr;
}

} // namespace

bool note_loans_of_caller(SchedulerData& scheduler, MachineData& borrower, const Frame& state) {
    // A machine's own locals are checked as its `go` takes effect.
    const auto lend = [&](Node& node) { lend_if_borrowed(node, borrower, state); };
    for (const Activation* each = scheduler.active; each; each = each->outer) {
        if (!each->machine || each->machine == &borrower)
            continue;
        for (Node* node = each->frame; node; node = node->parent)
            lend(*node);
        if (!each->frame)
            for_each_node(each->machine->root, lend);
    }
    if (scheduler.sweep.group && &scheduler.sweep.machine() != &borrower)
        for_each_node(scheduler.sweep.machine().root, lend);

    const volatile void* local =
        scheduler.is_in_machine() ? find_brief_loan(scheduler, state) : nullptr;
    if (!local)
        return true;
    if (scheduler.is_busy(borrower))
        return false;
    borrower.need_extras();
    note_ended_loan(borrower, local);
    return true;
}

} // namespace costate::detail
