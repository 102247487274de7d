#include "saves/write/save_index.hpp"

#include "machine/frames.hpp"
#include "machine/tree.hpp"
#include "saves/objects.hpp"
#include "saves/problems.hpp"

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
    for (const Identity* made = scheduler.made_in_bodies; made; made = made->links.next)
        made_.emplace(made->serial, made);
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

Frame* SaveIndex::find_frame(const void* address) {
    const auto add_frames = [this](Frame& root) {
        for_each_node(&root, [this](Node& node) {
            if (is_frame(node))
                frames_.emplace(block_of(static_cast<Frame&>(node)), static_cast<Frame*>(&node));
        });
    };
    if (frames_.empty()) {
        const auto add_frozen = [&](ValueKind kind, const void* object) {
            if (kind == ValueKind::resumable && static_cast<const ResumableChild*>(object)->frame)
                add_frames(*static_cast<const ResumableChild*>(object)->frame);
        };
        for (const IndexedMachine& machine : machines)
            for_each_root(*machine.data, add_frames);
        for (const IndexedObject& object : objects)
            add_frozen(object.kind, object.target);
        for (const auto& [serial, made] : made_)
            add_frozen(made->kind, made->object);
    }
    const auto after = frames_.upper_bound(address);
    Frame* frame = after == frames_.begin() ? nullptr : std::prev(after)->second;
    return frame && lies_in(address, storage_of(*frame)) ? frame : nullptr;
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
    if (type.kind == ValueKind::machine) {
        const auto found = std::ranges::find(machines, target, &IndexedMachine::data);
        if (found != machines.end())
            return Json{{"machine", found->data->id}};
    } else if (target) {
        for (const auto& [serial, made] : made_) {
            if (made->object == target && made->kind == type.kind)
                return Json{{"object", *number_of(serial)}};
        }
    }
    return std::nullopt;
}

} // namespace costate::detail
