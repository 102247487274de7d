#include "saves/check/document.hpp"

#include "memory/lasting_text.hpp"
#include "saves/check/field_reader.hpp"
#include "saves/objects.hpp"
#include "saves/problems.hpp"
#include "waits/wait_type.hpp"

#include <costate/scheduler.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <unordered_map>

namespace costate::detail {
namespace {

constexpr double fastest = std::numeric_limits<double>::max();
constexpr int billion = 1'000'000'000;

/// Zero if it is absent.
std::uint32_t read_small(const Field& json) {
    return json ? static_cast<std::uint32_t>(json.integer(0, billion)) : 0;
}

ValueKind read_kind(const Field& json) {
    return static_cast<ValueKind>(first_object + json.choice(object_words));
}

class DocumentReader {
public:
    DocumentReader(const Catalogue& catalogue, const NameTable& names, std::size_t version_count)
        : names_(names), version_count_(version_count), trial_(catalogue, names, nullptr) {
        for (const Named& named : names.all()) {
            if (is_library_object(named.type->kind) && !named.is_gone)
                unclaimed_[named.key].push_back(&named);
        }
    }

    /// The members that have gone have no names until a load makes them.
    void accept_any_name() noexcept { trial_.accepts_any_name = true; }

    Document read(const Field& json) {
        document_.is_version_1 = json["version"].count() == 1;
        document_.has_data = static_cast<bool>(json["data"]);
        document_.now = json["now"].time();
        document_.carry = json["carry"].real(-1, 1);
        document_.ticks = json["ticks"].count();
        document_.last_id = json["last_id"].count();
        for (const char* key : {"machines", "objects", "events"}) {
            if (!json[key])
                json[key].refuse("an array");
        }

        // First what others refer to.
        const Field machines = json["machines"];
        const Field objects = json["objects"];
        document_.machines.reserve(machines.items().size());
        for (const Json& machine : machines.items()) {
            const std::uint64_t before =
                document_.machines.empty() ? 0 : document_.machines.back().id;
            document_.machines.emplace_back().id = static_cast<std::uint64_t>(
                machines.item(machine)["id"].integer(static_cast<std::int64_t>(before + 1),
                                                     static_cast<std::int64_t>(document_.last_id)));
        }
        document_.objects.reserve(objects.items().size());
        for (const Json& object : objects.items())
            document_.objects.emplace_back().kind = read_kind(objects.item(object)["kind"]);

        blanks_.resize(document_.objects.size());
        for (std::size_t place = 0; place < document_.objects.size(); ++place)
            read_object(objects.item(objects.items()[place]), document_.objects[place],
                        blanks_[place]);
        for (std::size_t place = 0; place < document_.machines.size(); ++place)
            read_machine(machines.item(machines.items()[place]), document_.machines[place]);
        read_events(json["events"]);
        document_.has_idle_events = json["idle_events"].flag();
        document_.has_last_lines = json["last_lines"].flag();
        if (!document_.is_version_1)
            note_new_machines();
        return std::move(document_);
    }

private:
    void note_new_machines() {
        for (const Named& named : names_.all()) {
            if (named.type->kind != ValueKind::machine ||
                std::ranges::count(unclaimed_[named.key], &named) == 0)
                continue;
            const std::string text =
                fmt::format("the game has the Machine '{}', which the save lacks, so a "
                            "load leaves it stopped. Start it after the load",
                            named.key);
            document_.new_machines.push_back(
                {SaveProblem::Kind::new_machine, named.key, {}, {}, 0, text});
        }
    }

    void read_machine(const Field& json, SavedMachine& machine) {
        if (json["name"])
            machine.name = json["name"].text();
        machine_name_ = machine.name.value_or("");
        machine.is_detached = json["detached"].flag();
        machine.is_local = json["local"].flag();
        if (int{machine.named != nullptr} + int{machine.is_detached} + int{machine.is_local} != 1)
            refuse_damage(fmt::format("machine {} does not have exactly one owner", machine.id));
        machine.wants_pause = json["pause"].flag();
        machine.is_halted = json["halted"].flag();
        if (json["speed"])
            machine.speed = json["speed"].real(0, fastest);
        if (const Field clock = json["clock"])
            machine.clock = Clock{clock["since"].time(), clock["reading"].span(), 1, false};
        if (const Field group = json["group"]) {
            machine.group = group.index(document_.objects.size());
            if (document_.objects[*machine.group].kind != ValueKind::time_group)
                group.refuse("the number of a TimeGroup");
        }

        const Field resumables = json["resumables"];
        for (const Json& number : resumables.items())
            machine.resumables.push_back(resumables.item(number).index(document_.objects.size()));
        std::ranges::reverse(machine.resumables);

        const Field pushed = json["pushed"];
        for (const Json& frame : pushed.items())
            machine.frames.push_back(read_frame(pushed.item(frame), false));
        if (json["frame"] || !machine.frames.empty())
            machine.frames.push_back(read_frame(json["frame"], false));
        const Field kept = json["kept"];
        for (const Json& item : kept.items()) {
            const Field event = kept.item(item);
            const ValueKind kind =
                document_.objects[event["object"].index(document_.objects.size())].kind;
            if (kind != ValueKind::signal && kind != ValueKind::property)
                event["object"].refuse("the number of a Signal or Property");
            machine.kept.emplace_back(read_event(event)).layer =
                event["layer"].index(machine.frames.size());
        }
    }

    void read_object(const Field& json, SavedObject& object, Owned<Channel>& blank) {
        if (json["name"] || !has_identity(object.kind))
            object.named = find_named(object.kind, json["name"].text());
        if (json["machine"])
            object.machine = read_machine_id(json["machine"]);
        if (object.kind == ValueKind::machine && object.machine &&
            std::exchange(document_.machines[*object.machine].named, object.named))
            json["machine"].refuse("a machine that only this Machine owns");
        if (const Field ended = json["ended_machine"]) {
            object.ended_id = ended["id"].count();
            object.ended_name = ended["name"].text();
        }
        object.json = json;
        if (object.kind == ValueKind::resumable) {
            read_resumable(json, object);
        } else if (is_channel(object.kind)) {
            static constexpr ChannelType unknown{};
            blank = make_blank(object.kind, *Access::target(scratch_));
            ChannelData& channel = data_of(blank.get());
            channel.type =
                object.named ? channel_at(target_at(object.named->address)).type : &unknown;
            check_fields(object, json, [&](Fields& fields) { channel.fields(fields); });
        } else if (object.kind == ValueKind::time_group) {
            TimeGroupData group;
            check_fields(object, json, [&](Fields& fields) { time_group_fields(group, fields); });
        } else if (object.kind != ValueKind::machine) {
            check_fields(object, json, [](Fields& fields) { fields.value("value", nullptr); });
        }
    }

    void read_resumable(const Field& json, SavedObject& object) {
        if (json["frame"])
            object.frame = std::make_unique<SavedFrame>(read_frame(json["frame"], !object.named));
        if (const Field place = json["place"]) {
            object.place = {lasting_text(place["parent"].text()).c_str(),
                            {},
                            static_cast<int>(place["depth"].integer(0, billion)),
                            static_cast<int>(place["region"].integer(
                                std::numeric_limits<int>::min(), std::numeric_limits<int>::max()))};
        }
    }

    /// Objects of one kind that share a key are told apart by the order in which they were named.
    /// A signal holds nothing, so for one that is missing this gives null.
    const Named* find_named(ValueKind kind, const std::string& key) {
        if (const auto same_key = unclaimed_.find(key); same_key != unclaimed_.end()) {
            for (const Named*& named : same_key->second) {
                if (named && named->type->kind == kind)
                    return std::exchange(named, nullptr);
            }
        }
        if (kind != ValueKind::signal)
            refuse_missing(kind, key);
        return nullptr;
    }

    [[noreturn]] void refuse_missing(ValueKind kind, std::string_view key) const {
        refuse_load(fmt::format("the save has the {} '{}', which has no name in this game. Make "
                                "it, and add it {}, before the load",
                                word_for(kind), key, names_.how_to_add()));
    }

    SavedEvent read_event(const Field& json) {
        const std::size_t number = json["object"].index(document_.objects.size());
        Channel* blank = blanks_[number].get();
        if (!blank)
            json["object"].refuse("an object that can have this event");
        if (const SavedObject& object = document_.objects[number];
            !object.named && object.json["name"])
            refuse_missing(object.kind, object.json["name"].text());
        check_fields(document_.objects[number], json,
                     [&](Fields& fields) { data_of(blank).event_fields(fields, nullptr); });
        return {number, json};
    }

    void read_events(const Field& json) {
        for (const Json& item : json.items())
            document_.events.push_back(read_event(json.item(item)));
        for (std::size_t number = 0; number < blanks_.size(); ++number) {
            FieldReader fields{Fields::Job::check, document_.objects[number].json, trial_};
            Channel* blank = blanks_[number].get();
            if (const auto mismatch = blank ? data_of(blank).find_mismatch(fields) : "";
                !mismatch.empty())
                refuse_damage(mismatch);
        }
    }

    /// Has `list(fields)` check what `json` has of the object.
    template <std::invocable<Fields&> List>
    void check_fields(const SavedObject& object, const Field& json, List list) {
        const ValueType* type = !object.named ? nullptr
                                : is_channel(object.kind)
                                    ? channel_at(target_at(object.named->address)).type->value
                                    : object.named->type;
        FieldReader fields{Fields::Job::check, json, trial_, type};
        list(fields);
        if (fields.has_lost) {
            refuse_load(fmt::format("the {} '{}' has {}", word_for(object.kind), object.named->key,
                                    trial_.failure));
        }
    }

    std::size_t read_machine_id(const Field& json) const {
        const auto place = document_.find_machine(json.count());
        if (!place)
            json.refuse("the id of one of the save's machines");
        return *place;
    }

    SavedFrame read_frame(const Field& json, bool may_be_remade) {
        SavedFrame frame;
        frame.arguments = &json["arguments"].json();
        if (!frame.arguments->is_array())
            json["arguments"].refuse("an array");
        if (json["state"] || !may_be_remade) {
            frame.listing = trial_.find_listing(json["state"].text());
            if (!frame.listing || !trial_.read_arguments(*frame.listing, *frame.arguments))
                refuse_load(fmt::format("the save has {}", trial_.failure));
            if (!may_be_remade && frame.listing->result != value_type<State>.id)
                json["state"].refuse("a State");
        } else {
            frame.function = json["function"].text();
        }
        frame.is_first_child = json["first"].flag();
        frame.has_guards_off = json["guards_off"].flag();
        if (json["status"])
            frame.status = static_cast<Status>(json["status"].choice(status_words));
        if (json["restart"])
            frame.restart = static_cast<Flaw>(json["restart"].choice(flaw_words));
        if (frame.restart != Flaw::none && !document_.first_restart) {
            document_.first_restart =
                divergence(machine_name_, frame.listing ? frame.listing->function : frame.function,
                           fmt::format("it was saved with the problem {}, so it has to start again",
                                       json["restart"].text()));
        }
        const Field stopwatches = json["stopwatches"];
        frame.stopwatches.reserve(stopwatches.items().size());
        for (const Json& start : stopwatches.items())
            frame.stopwatches.push_back(
                stopwatches.item(start).integer(-endless.count(), endless.count()));
        std::ranges::sort(frame.stopwatches);
        if (json["code"])
            frame.code = json["code"].count();
        if (frame.status != Status::unstarted)
            frame.time = Duration{json["time"].integer(-endless.count(), endless.count())};

        read_history(json["history"], frame);
        frame.wait = read_wait(json["wait"]);
        if (json["successor"])
            frame.successor = std::make_unique<SavedFrame>(read_frame(json["successor"], true));
        if (frame.successor && frame.successor->status != Status::unstarted)
            json["successor"].refuse("a state that has not started");
        if (json["number"])
            frame.number = json["number"].count();
        frame.saved = json["saved"].items();
        return frame;
    }

    void read_history(const Field& json, SavedFrame& frame) {
        frame.history.reserve(json.items().size());
        for (const Json& item : json.items()) {
            const Field field = json.item(item);
            SavedStep& step = frame.history.emplace_back();
            if (field["at"])
                read_pasts(field, step);
            const Field answers = field["answers"];
            for (const Json& answer : answers.items())
                step.answers.push_back(read_answer(answers.item(answer)));
            step.is_checkpoint = field["checkpoint"].flag();
            if (!step.is_checkpoint && field["wait"]) {
                step.shape = field["wait"].text();
                step.line = static_cast<int>(field["line"].integer(-billion, billion));
                step.digest = {read_small(field["digest"]), read_small(field["text"])};
            }
            step.result = &field["result"].json();
            step.saved = field["saved"].items();
        }

        const auto is_end = [](const SavedStep& step) {
            return !step.is_checkpoint && step.shape.empty();
        };
        const std::span<const SavedStep> steps = frame.history;
        const bool has_run = frame.status >= Status::waiting;
        const bool is_whole = steps.empty()
                                  ? !has_run || frame.restart != Flaw::none
                                  : has_run && !steps.back().is_checkpoint &&
                                        is_end(steps.back()) == (frame.status != Status::waiting) &&
                                        std::ranges::none_of(steps.first(steps.size() - 1), is_end);
        if (!is_whole)
            json.refuse("a history that leads to the frame's status");
    }

    void read_pasts(const Field& json, SavedStep& step) const {
        step.stamp = static_cast<std::uint64_t>(json["at"].integer(1, largest_count));
        step.past = read_past(json["past"], version_count_);
        const Field calls = json["calls"];
        for (const Json& item : calls.items()) {
            const Field call = calls.item(item);
            step.calls.push_back({static_cast<Skipped>(call["call"].choice(call_words)),
                                  read_small(call["nth"]), read_small(call["of"]),
                                  read_past(call["past"], version_count_)});
        }
    }

    SavedAnswer read_answer(const Field& json) const {
        using Range = std::numeric_limits<std::int64_t>;
        SavedAnswer answer;
        answer.query = static_cast<Query>(json["ask"].choice(query_words));
        answer.value = &json["value"].json();
        answer.place = read_small(json["place"]);
        if (json["action"])
            answer.action = json["action"].integer(Range::min(), Range::max());
        if (json["machine"])
            answer.machine = read_machine_id(json["machine"]);
        if (json["object"])
            answer.object = json["object"].index(document_.objects.size());
        if (answer.query == Query::made) {
            answer.kind = read_kind(json["kind"]);
            if (answer.object && document_.objects[*answer.object].kind != answer.kind)
                json["object"].refuse("the number of an object of its kind");
        }
        return answer;
    }

    SavedWait read_wait(const Field& json) {
        SavedWait wait;
        if (!json)
            return wait;
        wait.is_ending = json.has("ending");
        if (wait.is_ending || json.has("ended"))
            wait.result = &json[wait.is_ending ? "ending" : "ended"].json();
        wait.is_attached = json["attached"].flag();
        wait.is_gone = json["gone"].flag();
        // Only a replay can tell its kind, so it has to do for any.
        wait.json = json;
        FieldReader fields{Fields::Job::check, json, trial_};
        for (const WaitType* type : wait_type_table) {
            if (type->fields)
                type->fields(nullptr, fields);
        }
        const Field parts = json["parts"];
        wait.parts.reserve(parts.items().size());
        for (const Json& part : parts.items())
            wait.parts.push_back(read_wait(parts.item(part)));
        if (json["frame"])
            wait.frame = std::make_shared<SavedFrame>(read_frame(json["frame"], true));
        return wait;
    }

    const NameTable& names_;
    std::size_t version_count_;
    /// Of the one that is being read.
    std::string machine_name_;
    /// For each object that is a channel, one to check its fields on, outside the game's scheduler.
    Scheduler scratch_;
    std::vector<Owned<Channel>> blanks_;
    ValueReader trial_;
    Document document_;
    /// The library's objects that are named, by key. Null where the document has had them.
    std::unordered_map<std::string_view, std::vector<const Named*>> unclaimed_;
};

} // namespace

std::optional<std::size_t> Document::find_machine(std::uint64_t id) const noexcept {
    const auto found = std::ranges::lower_bound(machines, id, {}, &SavedMachine::id);
    if (found == machines.end() || found->id != id)
        return std::nullopt;
    return static_cast<std::size_t>(found - machines.begin());
}

void check_format(const Json& json) {
    const Json* format = find_member(json, "format");
    if (!format || !format->is_string() || format->get_ref<const std::string&>() != format_name) {
        refuse_load("the document is not a costate save, or is damaged. Pass the `doc` that save "
                    "gave, whole");
    }
    const std::uint64_t version = Field{&json, "save"}["version"].count();
    if (version > format_version) {
        refuse_load(fmt::format(
            "the save has format version {}, and this build reads only up to {}. Update the game",
            version, format_version));
    }
    if (version == 0)
        refuse_damage("there is no format version 0");
    if (const std::string excess = find_excess(json); !excess.empty())
        refuse_damage("it " + excess);
}

Document read_document(const Json& json, const Catalogue& catalogue, const NameTable& names,
                       std::size_t version_count) {
    return DocumentReader{catalogue, names, version_count}.read({&json, "save"});
}

void check_loadable(const Json& json, const Catalogue& catalogue, const NameTable& names) {
    const auto read = [&] {
        DocumentReader reader{catalogue, names, largest_count >> 32};
        reader.accept_any_name();
        reader.read({&json, "save"});
    };
#ifdef COSTATE_EXCEPTIONS
    try {
        read();
    } catch (const Error& error) {
        refuse_save(fmt::format("its document would not load, since {}", error.what()));
    }
#else
    read();
#endif
}

} // namespace costate::detail
