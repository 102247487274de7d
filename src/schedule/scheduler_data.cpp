#include "schedule/scheduler_data.hpp"

#include "machine/tree.hpp"
#include "schedule/events.hpp"

#include <memory>

namespace costate::detail {

Entry::Entry(Core& core) noexcept : core_(core), scope_(&core) {
    core_.retain();
    ++core_.entries;
    core_.sweep.disturbed = true;
    if (core_.hooks)
        outer_catcher_ = core_.hooks->catcher;
}

Entry::~Entry() {
    if (core_.entries == 1)
        run_deferred();
    if (core_.hooks)
        core_.hooks->catcher = outer_catcher_;
    if (core_.entries == 1) {
        if (core_.closed)
            tear_down();
        else if (core_.slots.sparse())
            close_gaps();
    }
    --core_.entries;
    if (nesting(core_) <= 1)
        core_.overflowed = false;
    core_.release();
}

void Entry::catch_own(const Record& record, std::exception_ptr& fault) noexcept {
    if (core_.entries == 1 && core_.hooks)
        core_.hooks->catcher = {&fault, record.id};
}

void Entry::catch_all(std::exception_ptr& fault) noexcept {
    fault = std::exchange(core_.hooks->pending, nullptr);
    core_.hooks->catcher = {&fault, 0};
}

void Entry::run_deferred() noexcept {
    while (const std::unique_ptr<Deferred> action{core_.deferred.pop()}) {
        core_.hooks->handlers = action->handlers;
        attempt(*action,
                [this] { core_.hooks->report({std::current_exception(), {}, {}, {}, 0}, 0); });
        core_.hooks->handlers = 0;
    }
}

void Entry::close_gaps() noexcept {
    // Without the memory to do it, the gaps can stay.
    if (attempt([this] { core_.slots.renumber(core_); }, [] {})) {
        core_.alarms.tidy(core_.slots);
        core_.slots.close_gaps();
    }
}

void Entry::tear_down() noexcept {
    if (!core_.hooks)
        return;
    while (Event* event = core_.events.pop())
        discard(*event);
    core_.slots.reset();
    core_.alarms.reset();
    delete std::exchange(core_.hooks, nullptr);
    core_.release();
}

Record* share(Record* record) noexcept {
    if (record)
        ++record->references;
    return record;
}

void drop(Record& record) noexcept {
    if (--record.references > 0)
        return;
    if (record.owns_name)
        Arena::deallocate(const_cast<char*>(record.name));
    if (record.extras)
        Arena::deallocate(record.extras);
    Arena::deallocate(&record);
}

void refuse(std::string_view problem) {
    const Record* record = current_core() ? current_core()->current_machine() : nullptr;
    raise(record ? site_of(*record) : Site{}, problem);
}

} // namespace costate::detail
