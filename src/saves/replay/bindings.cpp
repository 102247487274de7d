#include "saves/replay/bindings.hpp"

#include "machine/resumables.hpp"
#include "saves/objects.hpp"

#include <costate/machine.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace costate::detail {
namespace {

const Named* find_at(const std::vector<const Named*>& sorted, const void* address) noexcept {
    const auto found =
        std::ranges::lower_bound(sorted, address, std::less<const void*>{}, &Named::address);
    return found != sorted.end() && (*found)->address == address ? *found : nullptr;
}

} // namespace

LoadBindings::LoadBindings(SchedulerData& loading, const Document& loaded)
    : scheduler(loading), document(loaded), machines(loaded.machines.size()),
      objects(loaded.objects.size()), outer_(std::exchange(handle_observer, this)),
      recorder_(loading.hooks->recorder) {}

LoadBindings::~LoadBindings() {
    handle_observer = outer_;
    for (std::size_t number = 0; number < objects.size(); ++number) {
        const ValueKind kind = document.objects[number].kind;
        if (void* target = objects[number].target; target && is_channel(kind))
            drop(*static_cast<Channel*>(target));
        else if (target && kind == ValueKind::resumable)
            drop(*static_cast<ResumableChild*>(target));
    }
    for (const BoundMachine& machine : machines) {
        if (machine.data)
            drop(*machine.data);
    }
}

void LoadBindings::bind_object(std::size_t number, void* target, void* handle) {
    const ValueKind kind = document.objects[number].kind;
    if (objects[number].target)
        return;
    unsaved_objects.erase(target);
    by_target_[target] = number;
    by_identity_[&identity_of(kind, target)] = number;
    objects[number] = {target, handle};
    if (is_channel(kind))
        share(static_cast<Channel*>(target));
    else if (kind == ValueKind::resumable)
        ++static_cast<ResumableChild*>(target)->references;
}

void LoadBindings::reserve_named() {
    for (const SavedObject& object : document.objects) {
        if (object.named &&
            (object.kind == ValueKind::machine || object.kind == ValueKind::resumable))
            reserved_.push_back(object.named);
    }
    std::ranges::sort(reserved_, {}, &Named::address);
}

void LoadBindings::assign_named(const Named& named, Machine machine) noexcept {
    is_assigning_ = true;
    *static_cast<Machine*>(named.address) = std::move(machine);
    is_assigning_ = false;
}

bool LoadBindings::is_reserved(const void* address) const noexcept {
    return !is_assigning_ && find_at(reserved_, address);
}

void LoadBindings::note_machine_ended(const void* address) noexcept {
    if (const Named* named = find_at(reserved_, address))
        lost_ = named;
    unsaved_machines.erase(address);
    // A handle only lets go during a load. No replay finds a new one for a machine that the save
    // lacks, such as that of a member which the game was made with.
    MachineData* machine = Access::target(*static_cast<const Machine*>(address));
    if (machine && &scheduler_of(machine) == &scheduler && scheduler.is_rebuilding() &&
        machine->id > document.last_id)
        machine->requested.destroy = true;
}

void LoadBindings::note_empty_machine_moved(const void* from, void* to) noexcept {
    if (auto node = unsaved_machines.extract(from)) {
        node.value() = to;
        unsaved_machines.insert(std::move(node));
    }
}

void LoadBindings::check_alive() const {
    if (!lost_ && !scheduler.closed && scheduler.hooks->recorder == recorder_)
        return;
    const std::string what =
        lost_              ? fmt::format("the {} '{}'", word_for(lost_->type->kind), lost_->key)
        : scheduler.closed ? "the Scheduler"
                           : "the Saves";
    const auto [culprit, fix] =
        scheduler.is_replaying() ? std::pair{"a replay", "Skip that code while replaying()"}
        : is_switching_guards
            ? std::pair{"the `on` of a while_active", "Destroy it in the state itself"}
        : scheduler.is_rebuilding()
            ? std::pair{"restore_data", "Make and destroy objects before the load, and have "
                                        "restore_data assign only their data"}
            : std::pair{"an exit action of the old game",
                        "Destroy it through Scheduler::defer, or stop that machine before you make "
                        "the Names"};
    refuse(fmt::format(
        "load has failed, and all machines are stopped: {} was destroyed or replaced by {}. {}",
        what, culprit, fix));
}

MachineData* LoadBindings::hand_out(std::size_t place) noexcept {
    const bool is_free = document.machines[place].is_local && !machines[place].handle;
    return is_free ? share(machines[place].data) : nullptr;
}

void* LoadBindings::find_object(std::size_t number, ValueKind kind) const noexcept {
    if (number >= objects.size() || document.objects[number].kind != kind)
        return nullptr;
    const BoundObject& object = objects[number];
    return object.handle || kind != ValueKind::time_group ? object.target : nullptr;
}

ChannelData* LoadBindings::find_channel(std::size_t number) const noexcept {
    void* target = is_channel(document.objects[number].kind) ? objects[number].target : nullptr;
    return target ? &channel_at(target) : nullptr;
}

MachinePin LoadBindings::make_ended_machine() {
    MachinePin machine{share(&make_in<MachineData>(scheduler))};
    machine->requested.destroy = true;
    // A later save finds it by its id, which no spawn may get.
    machine->id = --last_ended_id_;
    EndedMachine& ended = machine->need_extras().ended;
    ended.machine = machine.get();
    push_front(scheduler.ended_machines, ended);
    return machine;
}

MachinePin LoadBindings::make_ended_machine(const SavedObject& owner) {
    MachinePin machine = make_ended_machine();
    machine->id = owner.ended_id;
    give_name(*machine, owner.ended_name);
    return machine;
}

void LoadBindings::note_handle(const void* block, ValueKind kind, void* address) noexcept {
    if (const auto unsaved = unsaved_objects.find(block);
        unsaved != unsaved_objects.end() && unsaved->second.kind == kind)
        unsaved->second.handle = address;
    if (kind == ValueKind::machine) {
        unsaved_machines.erase(address);
        if (const auto place = document.find_machine(static_cast<const MachineData*>(block)->id);
            place && machines[*place].data == block)
            machines[*place].handle = address;
    } else if (const auto number = number_of(block);
               number && kind == document.objects[*number].kind) {
        // The kind is compared, since the block of a time group that has gone may be reused.
        objects[*number].handle = address;
        if (const Named* named = document.objects[*number].named)
            lost_ = named;
    }
}

} // namespace costate::detail
