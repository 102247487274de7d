#include "machine/tree.hpp"
#include "saves/check/document.hpp"
#include "saves/objects.hpp"
#include "saves/problems.hpp"
#include "saves/replay/wait_check.hpp"
#include "saves/stages.hpp"
#include "saves/write/field_writer.hpp"
#include "saves/write/frame_writer.hpp"
#include "saves/write/unsaved_objects.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <utility>

namespace costate::detail {
namespace {

std::string describe_object(const IndexedObject& object) {
    return object.named ? fmt::format("the {} '{}'", word_for(object.kind), object.named->key)
                        : fmt::format("a {} that a state has made", word_for(object.kind));
}

void refer_to_machine(const MachineData* machine, Json::object_t& json) {
    if (machine && machine->page)
        json.emplace("machine", machine->id);
    else if (machine)
        json.emplace("ended_machine",
                     Json{{"id", machine->id}, {"name", text_to_json(name_of(*machine))}});
}

class SaveWriter {
public:
    SaveWriter(const SavesData& saves, const NameTable& names, std::vector<SaveProblem>& problems)
        : scheduler_(*saves.scheduler), index_(scheduler_, names), values_(saves, names, &index_),
          problems_(problems) {
        if (names.are_fields)
            data_ = std::make_unique<DataWriter>(values_);
    }

    Json write() {
        Json::array_t machines;
        machines.reserve(index_.machines.size());
        for (const IndexedMachine& machine : index_.machines)
            machines.push_back(write_machine(*machine.data));
        Json::array_t objects;
        objects.reserve(index_.objects.size());
        // Each may lead to more.
        const auto write_new_objects = [&] {
            while (objects.size() < index_.objects.size())
                objects.push_back(write_object(index_.objects[objects.size()]));
        };
        write_new_objects();
        Json events = write_events();
        const bool has_idle_events = events.empty() && scheduler_.events.first;
        write_new_objects();
        if (!problems_.empty() && !values_.saves.allows_restarts)
            refuse_save(describe_refusal(problems_.front()));
        check_owners(machines);
        refuse_unsaved_objects(values_, !problems_.empty());

        Json doc{{"format", format_name},           {"version", format_version},
                 {"now", scheduler_.now().count()}, {"carry", scheduler_.carry},
                 {"ticks", scheduler_.ticks},       {"last_id", scheduler_.last_id}};
        doc["machines"] = std::move(machines);
        doc["objects"] = std::move(objects);
        doc["events"] = std::move(events);
        if (data_) {
            doc["data"] = data_->finish();
            doc["last_member"] = scheduler_.last_member;
        }
        if (has_idle_events)
            doc["idle_events"] = true;
        if (compiler_gives_last_lines)
            doc["last_lines"] = true;
        if (const std::string excess = find_excess(doc); !excess.empty())
            refuse_save(fmt::format("the document {}, which no load accepts. Save less", excess));
        quote_large_integers(doc);
        return doc;
    }

private:
    Json write_machine(const MachineData& machine) {
        Json::object_t json;
        json.emplace("id", machine.id);
        if (machine.name)
            json.emplace("name", text_to_json(name_of(machine)));
        add_flag(json, "detached", machine.detached);
        if (machine.root)
            json.emplace("frame", write_tree(values_, data_.get(), &machine, *machine.root, false,
                                             problems_));
        if (!machine.extras)
            return json;

        write_clock(machine, json);
        std::vector<Frame*> pushed;
        for (const PushedState* layer = machine.extras->pushed; layer; layer = layer->below)
            pushed.push_back(layer->frame);
        std::ranges::reverse(pushed);
        for (Frame* frame : pushed)
            json["pushed"].push_back(
                write_tree(values_, data_.get(), &machine, *frame, false, problems_));
        write_kept(*machine.extras, json);

        Json::array_t resumables;
        for (const ResumableChild* child = machine.newest_child(); child; child = child->older) {
            const auto number = child->frame || child->waiter
                                    ? index_.number_of(child->identity.serial)
                                    : std::nullopt;
            if (number)
                resumables.emplace_back(*number);
            if (child->frame && !number) {
                refuse_save(fmt::format("{} is frozen in a Resumable that has no name. Add that {}",
                                        describe_frame(*child->frame), values_.names.how_to_add()));
            }
        }
        if (resumables.size() > 1)
            json.emplace("resumables", std::move(resumables));
        return json;
    }

    /// An event's `layer` is how many pushed states are below the one that it is for.
    void write_kept(const Extras& extras, Json::object_t& json) {
        const KeptEvents* kept = &extras.kept;
        const PushedState* below = extras.pushed;
        for (std::size_t layer = extras.pushes; kept; --layer) {
            for (const KeptEvent* each = kept->first; each; each = each->next)
                json["kept"].emplace_back(write_event(*each->event))["layer"] = layer;
            kept = below ? &std::exchange(below, below->below)->kept : nullptr;
        }
    }

    void write_clock(const MachineData& machine, Json::object_t& json) {
        const Extras& extras = *machine.extras;
        // A clock that was set in a tick's slack is ahead of the scheduler's.
        if (extras.clock.since() != extras.clock.reading_then() ||
            extras.clock.since() > scheduler_.now() || extras.clock.speed() != 1 ||
            machine.is.paused) {
            json.emplace("clock", Json{{"since", extras.clock.since().count()},
                                       {"reading", extras.clock.reading_then().count()}});
        }
        if (extras.own_speed != 1)
            json.emplace("speed", extras.own_speed);
        add_flag(json, "pause", machine.requested.pause);
        add_flag(json, "halted", machine.is.paused);
        if (!machine.group())
            return;
        const auto group = index_.number_of(machine.group()->identity.serial);
        if (!group) {
            refuse_save(fmt::format("machine '{}' is in a TimeGroup that has no name. Add that {}",
                                    name_of(machine), values_.names.how_to_add()));
        }
        json.emplace("group", *group);
    }

    Json write_object(const IndexedObject& object) {
        Json::object_t json;
        json.emplace("kind", word_for(object.kind));
        if (object.named)
            json.emplace("name", text_to_json(object.named->key));
        if (object.kind == ValueKind::machine) {
            refer_to_machine(static_cast<const MachineData*>(object.target), json);
        } else if (!has_identity(object.kind)) {
            json.emplace("value", value_of(object, *object.named->type, object.named->address));
        } else if (object.kind == ValueKind::resumable) {
            write_resumable(object, json);
        } else {
            Json whole(std::move(json));
            FieldWriter fields = fields_in(whole, object);
            object_fields(object.kind, object.target, fields);
            return whole;
        }
        return json;
    }

    FieldWriter fields_in(Json& json, const IndexedObject& object) {
        return FieldWriter{json, [this, &object](const Event& event) {
                               const ChannelType& type = *channel_at(object.target).type;
                               return value_of(object, *type.value, type.value_in(event));
                           }};
    }

    void write_resumable(const IndexedObject& object, Json::object_t& json) {
        const auto& child = *static_cast<const ResumableChild*>(object.target);
        Frame* frame = child.waiter ? child.waiter->frame : child.frame;
        if (!frame)
            return;
        const bool is_remade =
            !object.named && frame->recorded && history_of(*frame).is_first_child;
        json.emplace("frame",
                     write_tree(values_, data_.get(), child.machine, *frame, is_remade, problems_));
        refer_to_machine(child.machine, json);
        if (child.place.parent) {
            json.emplace("place", Json{{"parent", text_to_json(plain_name(child.place.parent))},
                                       {"depth", child.place.depth},
                                       {"region", child.place.region}});
        }
    }

    Json write_event(Event& event) {
        ChannelData& channel = data_of(event.channel);
        const auto number = index_.number_of(channel.identity.serial);
        if (!number) {
            refuse_save(fmt::format(
                "an event is queued or kept on a {}{} that has no name in the save. Add that {}",
                word_for(channel.type->kind),
                channel.name.empty() ? "" : fmt::format(" ('{}')", channel.name.c_str()),
                values_.names.how_to_add()));
        }
        Json json{{"object", *number}};
        FieldWriter fields = fields_in(json, index_.objects[*number]);
        channel.event_fields(fields, &event);
        return json;
    }

    Json write_events() {
        std::unordered_map<const Channel*, std::size_t> counts;
        for (const Event* event = scheduler_.events.first; event; event = event->next)
            ++counts[event->channel];

        Json::array_t events;
        for (Event* event = scheduler_.events.first; event; event = event->next) {
            ChannelData& channel = data_of(event->channel);
            // With no other share, its object has gone and nothing can ever wait for it.
            if (channel.is_stale(*event) || channel.references == counts[&channel] ||
                (channel.identity.is_ignored && !index_.known_number_of(channel.identity.serial)))
                continue;
            events.push_back(write_event(*event));
        }
        return events;
    }

    /// A value that `object` has, which no replay could do without.
    Json value_of(const IndexedObject& object, const ValueType& type, const void* value) {
        values_.failure.clear();
        Json json = values_.value(type, value);
        if (!values_.failure.empty())
            refuse_save(fmt::format("{} has {}", describe_object(object), values_.failure));
        return json;
    }

    /// A state that is to start again may own things that its history does not show. They end with
    /// it.
    void check_owners(Json::array_t& machines) {
        const bool has_restarts = !problems_.empty();
        for (std::size_t place = 0; place < machines.size(); ++place) {
            const auto& [machine, is_named, is_local] = index_.machines[place];
            if (is_named || machine->detached)
                continue;
            if (!is_local && !(has_restarts && machine->made_in_body)) {
                refuse_save(fmt::format("the Machine '{}' has no name in the save. Add it {}, "
                                        "or detach it. A local that is kept from one "
                                        "checkpoint to the next must be a Saved<Machine>",
                                        name_of(*machine), values_.names.how_to_add()));
            }
            machines[place]["local"] = true;
        }
        const auto lost = std::ranges::find(index_.objects, false, &IndexedObject::can_be_found);
        if (lost != index_.objects.end() && !has_restarts) {
            refuse_save(
                fmt::format("{} is in use, but has no name, and no running state's history makes "
                            "it. Add it {}, or make it before the loop of a checkpoint",
                            describe_object(*lost), values_.names.how_to_add()));
        }
    }

    SchedulerData& scheduler_;
    SaveIndex index_;
    ValueWriter values_;
    /// Null if the game saves by hand.
    std::unique_ptr<DataWriter> data_;
    std::vector<SaveProblem>& problems_;
};

} // namespace

SaveResult write_save(const SavesData& saves, const NameTable& names) {
    // What a save makes for the moment stays out of the arena.
    const ArenaScope outside{nullptr};
    SaveResult result;
    result.doc = SaveWriter{saves, names, result.problems}.write();
    if (!saves.is_reloading)
        check_loadable(result.doc, saves.catalogue, names);
    return result;
}

} // namespace costate::detail
