#include <costate/saves.hpp>

#include "machine/tree.hpp"
#include "saves/problems.hpp"
#include "saves/stages.hpp"
#include "schedule/call_scope.hpp"

#include <fmt/format.h>

namespace costate {

using namespace detail;

namespace {

/// Why a save or a load cannot be made now, or nothing.
std::string_view find_bad_moment(const SavesData& saves) noexcept {
    if (!saves.scheduler || saves.scheduler->closed)
        return "the Scheduler has been destroyed. Keep it for as long as its Saves is used";
    if (saves.scheduler->calls > 0) {
        return "it was called from a state's code, or from inside another call into the scheduler. "
               "Call it from the game loop, between ticks";
    }
    return {};
}

} // namespace

Saves::Saves(Scheduler& scheduler, std::size_t history_limit) {
    SchedulerData& recorded = *Access::target(scheduler);
    check_library(recorded);
    if (recorded.hooks->recorder)
        refuse("this Scheduler has a Saves already. Share that one");
    if (const MachineData* running =
            recorded.slots.find([](const MachineData& machine) { return machine.root; })) {
        refuse(fmt::format("a Saves was made while machine '{}' is running, whose past it cannot "
                           "know. Make the Saves before any state",
                           name_of(*running)));
    }
    recorded.hooks->recorder = data_ = new SavesData{recorded, history_limit};
    recorded.ownership.recorded = true;
    ++saves_in_process();
}

Saves::~Saves() {
    if (SchedulerData* scheduler = data_->scheduler) {
        scheduler->hooks->recorder = nullptr;
        scheduler->ownership.recorded = false;
    }
    --saves_in_process();
    drop(*data_);
}

void Saves::list_function(std::string_view name, const ListedFunction& function) {
    data_->catalogue.add(name, function);
}

void Saves::list_type(const ListedType& type) {
    data_->catalogue.add(type);
}

SaveResult Saves::save(const Names& names) const {
    if (const std::string_view problem = find_bad_moment(*data_); !problem.empty())
        refuse_save(problem);
    return write_save(*data_, table_of(names));
}

std::vector<SaveProblem> Saves::load(const nlohmann::json& doc, const Names& names,
                                     const std::function<void()>& restore_data) {
    if (const std::string_view problem = find_bad_moment(*data_); !problem.empty())
        refuse_load(problem);
    const Owned<SavesData> pin{data_->share()};
    return load_save(*pin, doc, table_of(names), restore_data);
}

} // namespace costate
