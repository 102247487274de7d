#include "saves/write/save_index.hpp"

#include "machine/frames.hpp"
#include "machine/tree.hpp"
#include "saves/objects.hpp"
#include "saves/problems.hpp"
#include "saves/record/tape_format.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace costate::detail {

void check_named(const SchedulerData& scheduler, const Named& named,
                 void (*refuse)(std::string_view)) {
    const ValueKind kind = named.type->kind;
    if (kind < ValueKind::machine)
        return;
    const void* target = kind == ValueKind::machine ? machine_in(target_at(named.address))
                                                    : target_at(named.address);
    if (!target && kind != ValueKind::machine) {
        refuse(fmt::format("the {} '{}' has been moved from. Name the one that it was moved to",
                           word_for(kind), named.key));
    }
    if (kind == ValueKind::resumable && target)
        target = static_cast<const ResumableChild*>(target)->machine;
    if (target && &scheduler_of(target) != &scheduler) {
        refuse(fmt::format("the {} '{}' is of another scheduler. Give each scheduler a Saves and "
                           "Names of its own",
                           word_for(kind), named.key));
    }
}

SaveIndex::SaveIndex(SchedulerData& scheduler, const NameTable& names) {
    scheduler.slots.find([this](MachineData& machine) {
        machines.push_back({&machine});
        return false;
    });
    for (const Named& named : names.all()) {
        const ValueKind kind = named.type->kind;
        if (!is_library_object(kind))
            continue;
        check_named(scheduler, named, refuse_save);
        void* target = kind >= ValueKind::machine ? target_at(named.address) : nullptr;
        if (kind == ValueKind::machine)
            target = machine_in(target);
        if (has_identity(kind))
            numbers_.emplace(serial_of(scheduler, identity_of(kind, target)), objects.size());
        else if (IndexedMachine* machine =
                     target ? find_machine(static_cast<MachineData*>(target)->id) : nullptr)
            machine->is_named = true;
        objects.push_back({kind, &named, target, true});
    }
    for (const Identity* made = scheduler.objects; made; made = made->links.next) {
        if (made->is_local && !made->is_ignored)
            made_.emplace(made->serial, made);
    }
    for (const EndedMachine* ended = scheduler.ended_machines; ended; ended = ended->links.next)
        ended_.emplace(ended->machine->id, ended->machine);
}

std::optional<std::size_t> SaveIndex::number_of(std::uint64_t serial) {
    if (const auto known = known_number_of(serial))
        return known;
    const Identity* made = look_up(made_, serial).value_or(nullptr);
    if (!made)
        return std::nullopt;
    objects.push_back({made->kind, nullptr, made->object, false});
    return numbers_[serial] = objects.size() - 1;
}

IndexedMachine* SaveIndex::find_machine(std::uint64_t id) noexcept {
    const auto found = std::ranges::lower_bound(
        machines, id, {}, [](const IndexedMachine& machine) { return machine.data->id; });
    return found != machines.end() && found->data->id == id ? &*found : nullptr;
}

std::size_t SaveIndex::number_of(const Frame& frame) {
    return frame_numbers_.emplace(&frame, frame_numbers_.size()).first->second;
}

void SaveIndex::for_each_frame(const std::function<void(Frame&)>& visit) const {
    const auto visit_tree = [&](Frame& root) {
        for_each_node(&root, [&](Node& node) {
            if (is_frame(node))
                visit(static_cast<Frame&>(node));
        });
    };
    const auto visit_frozen = [&](ValueKind kind, const void* object) {
        if (kind == ValueKind::resumable && static_cast<const ResumableChild*>(object)->frame)
            visit_tree(*static_cast<const ResumableChild*>(object)->frame);
    };
    for (const IndexedMachine& machine : machines)
        for_each_root(*machine.data, visit_tree);
    for (const IndexedObject& object : objects)
        visit_frozen(object.kind, object.target);
    for (const auto& [serial, made] : made_)
        visit_frozen(made->kind, made->object);
}

Frame* SaveIndex::find_frame(const void* address) {
    if (frames_.is_empty()) {
        for_each_frame([this](Frame& frame) {
            frames_.add(storage_of(frame), &frame);
            for (const KeepAlive* kept = frame.kept; kept; kept = kept->next)
                kept_.add({kept, kept->size});
        });
        for (const IndexedMachine& machine : machines)
            machine_ids_.emplace(machine.data, machine.data->id);
        for (const auto& [serial, made] : made_)
            made_serials_.emplace(made->object, serial);
    }
    return frames_.find(address);
}

bool SaveIndex::is_owned_by_frame(const void* address) {
    return find_frame(address) || kept_.find(address);
}

std::optional<Json> SaveIndex::refer_to_local(const Frame& frame, const void* address,
                                              const ValueType& type) {
    if (!frame.recorded)
        return std::nullopt;
    const bool is_wrapper = type.kind == ValueKind::saved;
    for (const SavedLocal* local = history_of(frame).saved; local; local = local->links.next) {
        if ((is_wrapper ? local : local->value) != address ||
            local->type->id != (is_wrapper ? type.inner->id : type.id))
            continue;
        std::size_t index = 0;
        for (const SavedLocal* older = local->links.next; older; older = older->links.next)
            ++index;
        return Json{{"frame", number_of(frame)}, {"saved", index}};
    }

    // An old reference may lead anywhere in the frame, so what is there is only compared.
    const void* target = type.kind >= ValueKind::machine ? target_at(address) : nullptr;
    if (const auto id = look_up(machine_ids_, target); id && type.kind == ValueKind::machine)
        return Json{{"machine", *id}};
    if (const auto serial = look_up(made_serials_, target);
        serial && made_[*serial]->kind == type.kind)
        return Json{{"object", number_of(*serial).value_or(0)}};
    return std::nullopt;
}

std::optional<Json> SaveIndex::refer_to_argument(const void* address, const ValueType& type) {
    for (Frame* frame : open_frames) {
        const History& history = history_of(*frame);
        for (std::size_t index = 0; history.parameters[index]; ++index) {
            if (parameter_address(history, index) == address &&
                history.parameters[index]->id == type.id &&
                (lies_in(address, storage_of(*frame)) || is_kept_by(*frame, address)))
                return Json{{"frame", number_of(*frame)}, {"argument", index}};
        }
    }
    return std::nullopt;
}

} // namespace costate::detail
