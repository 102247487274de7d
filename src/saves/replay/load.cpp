#include "machine/guards.hpp"
#include "machine/lifetimes.hpp"
#include "machine/resumables.hpp"
#include "machine/tree.hpp"
#include "run/cancel.hpp"
#include "run/runner.hpp"
#include "saves/objects.hpp"
#include "saves/problems.hpp"
#include "saves/record/plain_locals.hpp"
#include "saves/replay/machine_loader.hpp"
#include "saves/replay/object_loader.hpp"
#include "saves/replay/replay.hpp"
#include "saves/stages.hpp"
#include "schedule/call_scope.hpp"

#include <costate/resumable.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <exception>
#include <unordered_set>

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
         DataLoader* data, std::vector<SaveProblem>& problems)
        : scope_(scope), saves_(saves), scheduler_(*saves.scheduler), document_(document),
          data_(data), problems_(problems), bindings_(scheduler_, document),
          reader_(saves.catalogue, names, &bindings_),
          replay_(saves, names, bindings_, document.has_data ? data : nullptr, problems) {}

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
        if (!document_.is_version_1 && !saves_.restores_held_keys)
            held_keys_ = find_held_keys(bindings_);

        ++scheduler_.hooks->loads;
        scheduler_.load_stage = LoadStage::stopping;
        const auto stop = [&] {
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
        };
        data_ ? data_->members.replace_members(stop) : stop();
        bindings_.check_alive();
        for (const SavedObject& object : document_.objects) {
            if (object.kind == ValueKind::machine)
                bindings_.assign_named(*object.named, Machine{});
        }
        clear_events(scheduler_);
        others_ = pin_machines(scheduler_);
        if (saves_.is_reloading)
            old_ = std::move(old);
    }

    void make_machines() {
        scheduler_.load_stage = LoadStage::rebuilding;
        restore_machines(bindings_, others_);
    }

    void replay(const std::function<void()>& restore_data) {
        if (data_)
            data_->make_room(bindings_.displaced);
        restore_objects(bindings_, reader_, nullptr);
        restore(restore_data);
        bindings_.displaced.clear();
        as_replay(LoadStage::replaying, [this] {
            replay_.run();
            bindings_.displaced.keeps_removed = true;
            replay_.restore_saved_locals();
        });
        replay_.restore_other_properties();
        // What the `on` of a guard does to the game is in the save already.
        if (scheduler_.has_guards && !document_.is_version_1) {
            restore(restore_data);
            restore_objects(bindings_, reader_, nullptr);
            bindings_.is_switching_guards = true;
            as_replay(LoadStage::rebuilding, [this] { replay_.switch_guards_on(); });
            bindings_.is_switching_guards = false;
            as_replay(LoadStage::replaying, [this] { replay_.restore_saved_locals(); });
        }
        restore(restore_data);
        if (data_) {
            remove_members();
            restore(restore_data);
        }
        restore_objects(bindings_, reader_, &problems_);
        restore_events(bindings_, reader_, problems_);
        if (!document_.is_version_1)
            check_replay();
        if (problems_.empty())
            report_mismatches(bindings_, reader_, problems_);
        check_owners();
        if (!problems_.empty() && !document_.is_version_1 && !saves_.allows_restarts)
            refuse("load has failed, and all machines are stopped: " +
                   describe_refusal(problems_.front()));
    }

    void wait_again() {
        keep_holds();
        rejoin_machines(bindings_, others_, replay_.with_new_waits);
        // Waiters may be owed something with no event for it, as after a patch.
        for (std::size_t number = 0; number < document_.objects.size(); ++number) {
            if (ChannelData* channel = bindings_.find_channel(number))
                channel->request_hand_over();
        }
        for (const auto& [number, keys] : held_keys_)
            hold_only(static_cast<InputChannel&>(*bindings_.find_channel(number)), keys);
        note_locals();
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
            }
        }
        // Only now, since an exit action may call into another tree that is half built.
        for (const auto& [machine, handle] : bindings_.machines) {
            if (machine && has_failed)
                request_run(scope_, *machine);
        }
        while (replay_.restarts)
            replay_.restarts->cancel_old_wait(scheduler_);
        for (std::size_t number = 0; number < document_.objects.size(); ++number) {
            ResumableChild* child = bindings_.find_resumable(number);
            if (child && (child->abandoned || has_failed))
                abandon(child);
        }

        if (data_) {
            // A state that is to start again keeps its locals until the next tick.
            data_->members.set_replaying(false);
            data_->members.remove_others([has_failed](const Holder&) { return !has_failed; });
        }
        if (has_failed) {
            tidy_after_failure();
            attempt([this] { keep_holds(); }, [] {});
        }

        bindings_.release_named();
        scheduler_.load_stage = LoadStage::none;
        for (const auto& [machine, handle] : bindings_.machines) {
            if (!machine || !machine->page)
                continue;
            const Runner runner{scope_, *machine};
            machine->requested.unseen = true;
            if (document_.is_version_1 && scheduler_.has_guards && !machine->requested.stop &&
                !machine->requested.destroy) {
                for_each_node(machine->root, [this](Node& node) {
                    if (!replay_.with_guards_off.contains(&node))
                        switch_guards(node, true);
                });
                for_each_root(*machine, [this](Frame& root) { note_locals_in(root); });
            }
        }
        for (const MachinePin& machine : others_)
            request_run(scope_, *machine);
    }

private:
    void keep_holds() { pass_on_holds(bindings_, std::exchange(old_, {})); }

    void restore(const std::function<void()>& restore_data) {
        if (data_)
            data_->put_back_saved(bindings_.displaced);
        if (restore_data)
            restore_data();
        bindings_.check_alive();
    }

    /// Runs states' code, whose `add` and `erase` must not last.
    template <std::invocable Run>
    void as_replay(LoadStage stage, Run run) {
        scheduler_.load_stage = stage;
        if (data_)
            data_->members.set_replaying(true);
        run();
        bindings_.check_alive();
        if (data_) {
            data_->members.set_replaying(false);
            data_->members.check_alive();
        }
        scheduler_.load_stage = LoadStage::rebuilding;
    }

    /// Destroys the members that the save lacks, unless a state may yet touch one that starts
    /// again.
    void remove_members() {
        std::unordered_set<std::uintptr_t> ghosts;
        for (const Holder* ghost : data_->members.ghosts) {
            ghosts.insert(reinterpret_cast<std::uintptr_t>(ghost->object));
            ghosts.insert(static_cast<std::uintptr_t>(ghost->id));
        }
        if (!ghosts.empty() && !document_.is_version_1) {
            replay_.check_locals(
                [&](std::uintptr_t word) { return ghosts.contains(word); },
                "holds a member that the save does not have, which a patch or the `on` of a "
                "while_active has added. Keep its Id in a field");
        }
        if (!problems_.empty())
            return;
        std::unordered_set<const Holder*> borrowed;
        for (const Frame* frame : replay_.frames()) {
            for (const volatile void* object : borrowed_by(*frame))
                borrowed.insert(saves_.game->holder_at(const_cast<const void*>(object)));
        }
        data_->members.remove_others(
            [&](const Holder& holder) { return borrowed.contains(&holder); });
    }

    void check_replay() {
        const DisplacedStorage& displaced = bindings_.displaced;
        if (!displaced.is_empty()) {
            replay_.check_locals(
                [&](std::uintptr_t word) { return displaced.contains(word); },
                "points into a container that has grown or lost elements since. Loop over "
                "a copy, or keep an index or a key");
        }
        if (problems_.empty() && document_.has_data)
            replay_.check_stopwatches();
        if (problems_.empty())
            replay_.report_unsaved();
    }

    /// A load assigns to the locals of frames that wait, which must not count as a change.
    void note_locals() {
        for (Frame* frame : replay_.frames())
            note_locals_of(*frame);
    }

    void note_locals_in(Frame& root) noexcept {
        for_each_node(&root, [this](Node& node) {
            if (is_frame(node))
                attempt([&] { note_locals_of(static_cast<Frame&>(node)); }, [] {});
        });
    }

    void note_locals_of(Frame& frame) {
        if (frame.recorded && frame.progress == Progress::waiting)
            history_of(frame).locals = PlainLocals{frame, saves_.frame_words}.hash();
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
    SavesData& saves_;
    SchedulerData& scheduler_;
    const Document& document_;
    /// Null if the `Saves` knows no fields.
    DataLoader* data_;
    std::vector<SaveProblem>& problems_;
    LoadBindings bindings_;
    ValueReader reader_;
    Replay replay_;
    /// In a reload, the machines that were there before.
    std::vector<MachinePin> old_;
    /// The machines that the save does not have, and whose owners can start them again.
    std::vector<MachinePin> others_;
    HeldKeys held_keys_;
};

Document check_document(const SavesData& saves, const Json& doc, const NameTable& names,
                        std::size_t version_count) {
    for (const Named& named : names.all())
        check_named(*saves.scheduler, named, refuse_load);
    Document document = read_document(doc, saves.catalogue, names, version_count);
    if (!document.is_version_1 && !saves.allows_restarts) {
        if (!document.new_machines.empty())
            refuse_load(describe_refusal(document.new_machines.front()));
        if (document.first_restart)
            refuse_load(describe_refusal(*document.first_restart));
    }
    return document;
}

std::vector<SaveProblem> load_document(SavesData& saves, const Document& document,
                                       const NameTable& names, DataLoader* data,
                                       const std::function<void()>& restore_data) {
    SchedulerData& scheduler = *saves.scheduler;
    std::vector<SaveProblem> problems;
    std::exception_ptr error;
    {
        const CallScope scope{Change::always(scheduler)};
        Load load{scope, saves, document, names, data, problems};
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
    problems.insert(problems.end(), document.new_machines.begin(), document.new_machines.end());
    return problems;
}

} // namespace

std::vector<SaveProblem> load_fields(SavesData& saves, const Json& doc) {
    check_format(doc);
    if (!saves.game || !find_member(doc, "data")) {
        refuse_load(fmt::format(
            "{}. Call load(doc, names, restore)",
            saves.game ? "the save was made by hand or by version 1.1, so it lacks the game's data"
                       : "this Saves was made by_hand, so it knows no fields"));
    }
    const SavedData saved = read_data(doc);
    DataLoader data{*saves.game};
    NameTable names;
    names.are_fields = true;
    Document document;
    undo_on_failure(
        [&] {
            data.read(saved, saves.catalogue, names);
            document = check_document(saves, doc, names, saved.version_count);
        },
        [&] { data.undo(); });
    return load_document(saves, document, names, &data, {});
}

std::vector<SaveProblem> load_by_hand(SavesData& saves, const Json& doc, const NameTable& names,
                                      const std::function<void()>& restore_data) {
    check_format(doc);
    if (find_member(doc, "data"))
        refuse_load("the save has the game's fields. Call load(doc), on a Saves that knows them");
    const Document document = check_document(saves, doc, names, 0);
    std::optional<DataLoader> data;
    if (saves.game)
        data.emplace(*saves.game);
    return load_document(saves, document, names, data ? &*data : nullptr, restore_data);
}

} // namespace costate::detail
