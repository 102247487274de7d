#include <costate/saves.hpp>

#include "machine/tree.hpp"
#include "run/runner.hpp"
#include "saves/objects.hpp"
#include "saves/problems.hpp"
#include "saves/stages.hpp"
#include "schedule/call_scope.hpp"

#include <fmt/format.h>

namespace costate {

using namespace detail;

namespace {

/// Calls `refuse_call(cause)` unless a save or a load can be made now.
void check_moment(const SavesData& saves, void (*refuse_call)(std::string_view)) {
    if (saves.scheduler && !saves.scheduler->closed && saves.scheduler->calls == 0 &&
        saves.scheduler->chores.erased.first) {
        const CallScope scope{Change::always(*saves.scheduler)};
        do_chores(*saves.scheduler, /*is_ticking=*/true);
    }
    if (!saves.scheduler || saves.scheduler->closed)
        return refuse_call(
            "the Scheduler has been destroyed. Keep it for as long as its Saves is used");
    if (saves.scheduler->calls > 0 || saves.scheduler->load_stage != LoadStage::none) {
        refuse_call("it was called from a state's code, or from inside another call into the "
                    "scheduler. Call it from the game loop, between ticks");
    }
}

} // namespace

Saves::Saves(Scheduler& scheduler, ByHand, std::size_t history_limit) {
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
    recorded.hooks->recorder = data_ = new SavesData{scheduler, history_limit};
    // Laps are told apart by the bytes of their frames.
    recorded.start_scrubbing();
    recorded.ownership.recorded = true;
    ++saves_in_process();
}

Saves::~Saves() {
    if (SchedulerData* scheduler = data_->scheduler) {
        if (data_->game)
            data_->game->close();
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

void Saves::know_game(void* game, LayoutOf layout) {
    data_->game =
        std::make_unique<GameData>(*data_->scheduler, data_->catalogue, game, layout, this);
    data_->rosters = data_->game.get();
}

void Saves::ignore_object(ValueKind kind, const void* address) {
    if (kind == ValueKind::stopwatch)
        data_->ignored_stopwatches.insert(address);
    else if (RosterData* roster = kind == ValueKind::roster ? roster_at(address) : nullptr)
        roster->identity.is_ignored = true;
    else if (void* target = target_at(address))
        identity_of(kind, target).is_ignored = true;
}

void Saves::allow_restarts() noexcept {
    data_->allows_restarts = true;
}

void Saves::restore_held_keys() noexcept {
    data_->restores_held_keys = true;
}

SaveResult Saves::save() const {
    const Owned<SavesData> pin{data_->share()};
    check_moment(*pin, refuse_save);
    if (!pin->game)
        refuse_save("this Saves was made by_hand, so it knows no fields. Call save(names)");
    NameTable names;
    names.are_fields = true;
    for (Holder* holder : pin->game->present_holders())
        pin->game->add_names(*holder, names);
    return write_save(*pin, names);
}

SaveResult Saves::save(const Names& names) const {
    const Owned<SavesData> pin{data_->share()};
    check_moment(*pin, refuse_save);
    if (pin->game)
        refuse_save("this Saves knows the game's fields, so it takes no Names. Call save()");
    return write_save(*pin, table_of(names));
}

std::vector<SaveProblem> Saves::load(const nlohmann::json& doc) {
    const Owned<SavesData> pin{data_->share()};
    check_moment(*pin, refuse_load);
    return load_fields(*pin, doc);
}

std::vector<SaveProblem> Saves::load(const nlohmann::json& doc, const Names& names,
                                     const std::function<void()>& restore_data) {
    const Owned<SavesData> pin{data_->share()};
    check_moment(*pin, refuse_load);
    return load_by_hand(*pin, doc, table_of(names), restore_data);
}

} // namespace costate
