#include "machine/guards.hpp"
#include "machine/resumables.hpp"
#include "machine/tree.hpp"
#include "run/cancel.hpp"
#include "run/runner.hpp"
#include "saves/objects.hpp"
#include "saves/problems.hpp"
#include "saves/replay/object_loader.hpp"
#include "saves/replay/rejoin.hpp"
#include "saves/replay/replay.hpp"
#include "saves/stages.hpp"
#include "schedule/call_scope.hpp"
#include "schedule/clocks.hpp"

#include <costate/resumable.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <exception>

namespace costate::detail {
namespace {

std::vector<MachinePin> pin_machines(const SchedulerData& scheduler) {
    std::vector<MachinePin> machines;
    scheduler.slots.find([&](MachineData& machine) {
        machines.push_back(MachinePin{share(&machine)});
        return false;
    });
    return machines;
}

/// The steps of a load whose document has been checked, in their order.
class Load {
public:
    Load(const CallScope& scope, SavesData& saves, const Document& document, const NameTable& names,
         std::vector<SaveProblem>& problems)
        : scope_(scope), scheduler_(*saves.scheduler), document_(document), problems_(problems),
          bindings_(scheduler_, document), reader_(saves.catalogue, names, &bindings_),
          replay_(saves, names, bindings_, problems) {}

    void stop_machines() {
        std::vector<MachinePin> old = pin_machines(scheduler_);
        std::ranges::reverse(old);
        for (std::size_t number = 0; number < document_.objects.size(); ++number) {
            const SavedObject& object = document_.objects[number];
            if (object.named && has_identity(object.kind))
                bindings_.bind_object(number, target_at(object.named->address),
                                      object.named->address);
        }
        bindings_.reserve_named();

        ++scheduler_.hooks->loads;
        scheduler_.load_stage = LoadStage::stopping;
        for (const MachinePin& machine : old) {
            machine->requested.stop = true;
            request_run(scope_, *machine);
        }
        for (std::size_t number = 0; number < document_.objects.size(); ++number) {
            // Its child ends, but it can take another.
            if (ResumableChild* child = bindings_.find_resumable(number)) {
                abandon(child);
                child->abandoned = false;
            }
        }
        bindings_.check_alive();
        for (const SavedObject& object : document_.objects) {
            if (object.kind == ValueKind::machine)
                bindings_.assign_named(*object.named, Machine{});
        }
        clear_events(scheduler_);
        others_ = pin_machines(scheduler_);
    }

    void make_machines() {
        scheduler_.load_stage = LoadStage::rebuilding;
        // Their ids are of the old game.
        while (scheduler_.ended_machines)
            leave_any_list(*scheduler_.ended_machines);
        const Duration old_now = scheduler_.now();
        scheduler_.alarms.reset();
        scheduler_.instant = scheduler_.tick_end = document_.now;
        scheduler_.carry = document_.carry;
        scheduler_.ticks = document_.ticks;
        scheduler_.last_id = document_.last_id;
        scheduler_.rewound_counter = 0; // all that observers have seen is undone

        for (std::size_t place = 0; place < document_.machines.size(); ++place) {
            const SavedMachine& saved = document_.machines[place];
            auto& machine = make_in<MachineData>(scheduler_);
            bindings_.machines[place].data = share(&machine);
            if (saved.name)
                give_name(machine, *saved.name);
            add_to_slots(machine, saved.id);
            machine.detached = saved.is_detached;
            machine.made_in_body = saved.is_local;
            if (saved.named)
                bindings_.assign_named(*saved.named, Access::make<Machine>(share(&machine)));
        }
        for (const SavedObject& object : document_.objects) {
            if (object.kind == ValueKind::machine && !object.machine && object.ended_id != 0)
                bindings_.assign_named(
                    *object.named,
                    Access::make<Machine>(bindings_.make_ended_machine(object).release()));
        }
        for (const MachinePin& machine : others_) {
            add_to_slots(*machine, ++scheduler_.last_id);
            if (Extras* extras = machine->extras) {
                extras->clock = Clock{document_.now, extras->clock.read(old_now),
                                      extras->clock.speed(), machine->is.paused};
            }
        }
    }

    void replay(const std::function<void()>& restore_data) {
        const auto restore = [&] {
            if (restore_data)
                restore_data();
            bindings_.check_alive();
        };
        restore_objects(bindings_, reader_, nullptr);
        restore();
        scheduler_.load_stage = LoadStage::replaying;
        replay_.run();
        replay_.restore_saved_locals();
        bindings_.check_alive();
        scheduler_.load_stage = LoadStage::rebuilding;
        replay_.restore_other_properties();
        restore();
        restore_objects(bindings_, reader_, &problems_);
        restore_events(bindings_, reader_, problems_);
        if (problems_.empty())
            report_mismatches(bindings_, reader_, problems_);
        check_owners();
    }

    void wait_again() {
        join_groups();
        for (std::size_t place = 0; place < document_.machines.size(); ++place) {
            MachineData& machine = *bindings_.machines[place].data;
            order_resumables(place);
            for_each_root(machine, settle_leaves);
            // A runner takes up a halted machine that has no reason to be.
            const bool is_halted = document_.machines[place].is_halted ||
                                   (machine.root && !can_rejoin(scheduler_, *machine.root));
            restore_clock(place, is_halted);
            if (!is_halted)
                rejoin(scheduler_, machine);
        }
        for (const MachinePin& machine : others_) {
            if (machine->group())
                update_clock(*machine);
        }
        // Waiters may be owed something with no event for it, as after a patch.
        for (std::size_t number = 0; number < document_.objects.size(); ++number) {
            if (ChannelData* channel = bindings_.find_channel(number))
                channel->request_hand_over();
        }
    }

    /// Comes last, even after an exception, which leaves all machines stopped.
    void finish(bool has_failed) noexcept {
        // Nothing has been touched yet.
        if (scheduler_.load_stage == LoadStage::none)
            return;
        // From here on user code runs, and may stop or destroy any machine.
        scheduler_.load_stage = LoadStage::stopping;
        for (const auto& [machine, handle] : bindings_.machines) {
            if (machine && has_failed) {
                machine->requested.stop = true;
                machine->requested.destroy = !handle || scheduler_.closed;
                request_run(scope_, *machine);
            }
        }
        while (replay_.restarts)
            replay_.restarts->cancel_old_wait(scheduler_);
        for (std::size_t number = 0; number < document_.objects.size(); ++number) {
            ResumableChild* child = bindings_.find_resumable(number);
            if (child && (child->abandoned || has_failed))
                abandon(child);
        }

        if (has_failed)
            tidy_after_failure();

        bindings_.release_named();
        scheduler_.load_stage = LoadStage::none;
        for (const auto& [machine, handle] : bindings_.machines) {
            if (!machine || !machine->page)
                continue;
            const Runner runner{scope_, *machine};
            machine->requested.unseen = true;
            if (scheduler_.has_guards && !machine->requested.stop && !machine->requested.destroy) {
                for_each_node(machine->root, [this](Node& node) {
                    if (!replay_.with_guards_off.contains(&node))
                        switch_guards(node, true);
                });
            }
        }
        for (const MachinePin& machine : others_)
            request_run(scope_, *machine);
    }

private:
    void add_to_slots(MachineData& machine, std::uint64_t id) {
        scheduler_.slots.make_room(scheduler_);
        if (machine.extras)
            scheduler_.slots.newest_page()->need_speeds(scheduler_);
        if (machine.page)
            scheduler_.slots.remove(machine);
        else
            share(&machine);
        scheduler_.slots.add(machine);
        machine.id = id;
        if (machine.extras)
            (*machine.page->speeds)[machine.slot] = machine.speed();
    }

    /// What a hold stops depends on the group of its taker, so all machines join before any clock
    /// is set.
    void join_groups() {
        for (std::size_t place = 0; place < document_.machines.size(); ++place) {
            MachineData& machine = *bindings_.machines[place].data;
            const auto number = document_.machines[place].group;
            void* group = number ? bindings_.find_object(*number, ValueKind::time_group) : nullptr;
            if (group)
                need_own_clock(machine);
            if (machine.extras)
                set_group(machine, static_cast<TimeGroupData*>(group));
        }
        for (const EndedMachine* each = scheduler_.ended_machines; each; each = each->links.next) {
            update_clock(*each->machine);
            Extras& extras = *each->machine->extras;
            extras.clock =
                Clock{extras.clock.since(), extras.clock.reading_then(), combined_speed(extras),
                      extras.membership.standstill != Standstill::none};
        }
    }

    void restore_clock(std::size_t place, bool is_halted) {
        const SavedMachine& saved = document_.machines[place];
        MachineData& machine = *bindings_.machines[place].data;
        machine.requested.pause = saved.wants_pause;
        if (!machine.extras && !saved.clock && !saved.group && saved.speed == 1 && !is_halted &&
            !saved.wants_pause)
            return;
        Extras& extras = need_own_clock(machine);
        extras.own_speed = saved.speed;
        extras.clock = {};
        update_clock(machine);
        const Clock clock = saved.clock.value_or(Clock{document_.now, document_.now, 1, false});
        extras.clock =
            Clock{clock.since(), clock.reading_then(), extras.clock.speed(), saved.is_halted};
        (*machine.page->speeds)[machine.slot] = extras.clock.speed();
        if (is_halted && !saved.is_halted)
            extras.clock.set_stopped(document_.now, true);
        machine.is.paused = is_halted;
        machine.requested.retime = false;
    }

    void order_resumables(std::size_t place) noexcept {
        for (const std::size_t number : document_.machines[place].resumables) {
            ResumableChild* child = bindings_.find_resumable(number);
            if (child && child->machine == bindings_.machines[place].data)
                make_newest(*child);
        }
    }

    /// A machine whose `Machine` has not been made again, or has been destroyed, ends with the
    /// load.
    void check_owners() {
        const bool is_explained = replay_.restarts != nullptr;
        for (std::size_t place = 0; place < document_.machines.size(); ++place) {
            const auto [machine, handle] = bindings_.machines[place];
            if (handle || machine->detached)
                continue;
            machine->requested.destroy = true;
            if (!is_explained) {
                problems_.push_back(divergence(
                    name_of(*machine), {},
                    fmt::format("machine '{}' has been stopped, since the replay left it no owner. "
                                "Skip code that destroys or replaces a Machine while replaying()",
                                name_of(*machine))));
            }
        }
    }

    /// The inputs may have changes with no events, and the machines' ids may be out of order.
    void tidy_after_failure() noexcept {
        clear_events(scheduler_);
        for (std::size_t number = 0; number < document_.objects.size(); ++number) {
            if (ChannelData* channel = bindings_.find_channel(number))
                channel->forget_events();
        }
        std::uint64_t id = 0;
        scheduler_.slots.find([&id](MachineData& machine) {
            id = machine.id = std::max(machine.id, id + 1);
            return false;
        });
        scheduler_.last_id = std::max(scheduler_.last_id, id);
    }

    const CallScope& scope_;
    SchedulerData& scheduler_;
    const Document& document_;
    std::vector<SaveProblem>& problems_;
    LoadBindings bindings_;
    ValueReader reader_;
    Replay replay_;
    /// The machines that the save does not have, and whose owners can start them again.
    std::vector<MachinePin> others_;
};

} // namespace

std::vector<SaveProblem> load_save(SavesData& saves, const Json& doc, const NameTable& names,
                                   const std::function<void()>& restore_data) {
    SchedulerData& scheduler = *saves.scheduler;
    for (const Named& named : names.all())
        check_named(scheduler, named, refuse_load);
    const Document document = read_document(doc, saves.catalogue, names);

    std::vector<SaveProblem> problems;
    std::exception_ptr error;
    {
        const CallScope scope{Change::always(scheduler)};
        Load load{scope, saves, document, names, problems};
        const auto rebuild = [&] {
            load.stop_machines();
            load.make_machines();
            load.replay(restore_data);
            load.wait_again();
        };
        load.finish(!attempt(rebuild, [&] { error = std::current_exception(); }));
    }
    if (error)
        std::rethrow_exception(error);
    return problems;
}

} // namespace costate::detail
