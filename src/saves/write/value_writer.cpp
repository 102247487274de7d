#include "saves/write/value_writer.hpp"

#include "machine/frames.hpp"
#include "machine/qualified_names.hpp"
#include "machine/tree.hpp"
#include "saves/problems.hpp"
#include "saves/record/history_reader.hpp"
#include "saves/replay/value_reader.hpp"

#include <fmt/format.h>

#include <costate/scheduler.hpp>
#include <utility>

namespace costate::detail {
namespace {

Json one_member(const char* key, Json value) {
    Json object(Json::value_t::object);
    object.emplace(key, std::move(value));
    return object;
}

} // namespace

std::string ValueWriter::describe_unlisted(const FunctionOfFrame& function) const {
    const Site site{plain_name(function.name), function.source.file_name(),
                    static_cast<int>(function.source.line())};
    if (site.state == "lambda")
        return fmt::format("the state {}, which cannot be listed. Make it a function",
                           describe(site));
    return fmt::format("the state {}, which is not listed. Add {}.states<{}>()", describe(site),
                       saves.is_reloading ? "list" : "saves",
                       qualified_name(function.name, function.source.function_name()));
}

Json ValueWriter::fail(std::string what) {
    if (failure.empty())
        failure = std::move(what);
    return one_member("unknown", true);
}

Json ValueWriter::take_value(TapeReader& tape) {
    switch (const auto tag = tape.take<ValueTag>()) {
    case ValueTag::null:
        return nullptr;
    case ValueTag::boolean:
        return tape.take<bool>();
    case ValueTag::signed_integer:
        return tape.take<std::int64_t>();
    case ValueTag::unsigned_integer:
        return tape.take<std::uint64_t>();
    case ValueTag::real:
        return real_to_json(tape.take<double>());
    case ValueTag::text:
        return text_to_json(tape.take_text());
    case ValueTag::cbor: {
        // As `char`: nlohmann_json 3.11.2 cannot read `unsigned char` with libc++ 19 or later.
        Json json = Json::from_cbor(tape.take_text(), true, true, Json::cbor_tag_handler_t::ignore);
        escape_values(json);
        return json;
    }
    case ValueTag::list:
        return take_list(tape, tape.take<std::size_t>());
    case ValueTag::reference:
        return take_reference(tape);
    case ValueTag::member:
        return take_member(tape);
    case ValueTag::same:
        return one_member("$same", true);
    case ValueTag::kept:
        return one_member("kept", take_value(tape));
    case ValueTag::coroutine:
        return take_coroutine(tape);
    case ValueTag::unsaveable: {
        const auto type = tape.take<TypeKey>();
        return fail(fmt::format("a value of type {0}, which was not listed then, or could not be "
                                "turned into JSON. Give it to_json and from_json, and add "
                                "saves.types<{0}>() before any state runs",
                                type_name(type)));
    }
    case ValueTag::out_of_reach:
        return fail(fmt::format("a {} that is of another scheduler, was made before the Saves, or "
                                "is nested in more than {} states. Make it in this scheduler, when "
                                "it is needed",
                                type_name(tape.take<TypeKey>()), deepest_nesting / 4));
    default:
        return take_library_value(tag, tape);
    }
}

Json ValueWriter::value(const ValueType& type, const void* value) {
    Tape tape;
    TapeWriter{saves, tape}.put_value(type, value);
    TapeReader reader{tape};
    return take_value(reader);
}

Json ValueWriter::take_list(TapeReader& tape, std::size_t size) {
    Json::array_t list(size);
    for (Json& item : list)
        item = take_value(tape);
    return list;
}

Json ValueWriter::arguments(Frame& frame) {
    const std::size_t count = count_of(history_of(frame).parameters);
    Tape now;
    if (!history_of(frame).has_started)
        TapeWriter{saves, now}.put_arguments(frame);
    TapeReader tape = history_of(frame).has_started ? arguments_of(frame) : TapeReader{now};
    return take_list(tape, count);
}

Json ValueWriter::take_member(TapeReader& tape) {
    auto* holder = tape.take<Holder*>();
    if (index && !holder->is_present())
        index->gone_members.push_back(holder);
    const auto entry = tape.take<std::size_t>();
    // A save that was made by hand knows the member by the game's name for it.
    if (!names.are_fields && holder->object) {
        const void* address = saves.game->locate(*holder)[entry];
        if (const Named* named = names.find(holder->layout->entries[entry].type->id, address))
            return one_member("name", text_to_json(named->key));
    }
    return one_member("name", holder->key_of(entry));
}

Json ValueWriter::take_reference(TapeReader& tape) {
    const auto* address = tape.take<const void*>();
    const ValueType& type = *tape.take<const ValueType*>();
    if (const Named* named = names.find(type.id, address))
        return one_member("name", text_to_json(named->key));
    if (address == &saves.catalogue.scheduler && type.id == value_type<Scheduler, false>.id)
        return one_member("scheduler", true);
    if (std::optional<Json> argument =
            index ? index->refer_to_argument(address, type) : std::nullopt)
        return std::move(*argument);
    const Frame* owner = index ? index->find_frame(address) : nullptr;
    if (!owner && names.are_fields) {
        return fail(fmt::format("a reference or pointer to a {} that is not the game, a field or a "
                                "member of a Roster. Add it to fields as that type, or pass what "
                                "holds it, or pass it by value",
                                type_name(type.id)));
    }
    if (!owner) {
        return fail(fmt::format("a reference or pointer to a {0} that has no name. Add it with "
                                "names.add<{0}>(key, object)",
                                type_name(type.id)));
    }
    if (std::optional<Json> local = index->refer_to_local(*owner, address, type))
        return std::move(*local);
    return fail(fmt::format("a reference or pointer to a local of {}. Make that local a Saved<{}>, "
                            "or pass it by value",
                            describe_frame(*owner), type_name(type.id)));
}

Json ValueWriter::take_coroutine(TapeReader& tape) {
    const auto function = tape.take<FunctionOfFrame>();
    const bool had_failed = !failure.empty();
    Json arguments = take_list(tape, count_of(function.parameters));
    if (!index || had_failed || !failure.empty())
        return fail("a state");
    const Listing* listing = find_listing(function, arguments);
    if (!listing)
        return fail(describe_unlisted(function));
    return Json{{"state", text_to_json(listing->name)}, {"arguments", std::move(arguments)}};
}

Json ValueWriter::refer_to_object(std::uint64_t serial, std::string_view what) {
    if (const auto number = index ? index->number_of(serial) : std::nullopt)
        return one_member("object", *number);
    return fail(fmt::format("{} that has no name. Add that {}", what, names.how_to_add()));
}

Json ValueWriter::take_library_value(ValueTag tag, TapeReader& tape) {
    const auto id = tape.take<std::uint64_t>();
    if (tag == ValueTag::permit)
        return refer_to_object(id, "a Permit of a Semaphore");
    if (tag == ValueTag::group_hold) {
        Json hold = refer_to_object(id, "a Hold on a TimeGroup");
        hold["taker"] = tape.take<std::uint64_t>();
        return hold;
    }

    IndexedMachine* machine = index ? index->find_machine(id) : nullptr;
    Json json = machine ? one_member("machine", id) : Json{};
    if (tag == ValueTag::stopwatch) {
        const auto start = tape.take<Duration>();
        const auto read = tape.take<Duration>();
        const MachineData* ended = index && !machine ? index->find_ended_machine(id) : nullptr;
        if (ended && ended->group()) {
            json = refer_to_object(serial_of(*saves.scheduler, ended->group()->identity),
                                   "a Stopwatch whose machine was in a TimeGroup");
        }
        json["start"] = start.count();
        if (ended)
            json["since"] = ended->extras->clock.since().count();
        if (!machine)
            json["stopped_at"] = (ended ? ended->extras->clock.reading_then() : read).count();
    } else if (tag == ValueTag::machine && machine) {
        machine->is_local = true;
    }
    return index ? json : fail("a machine");
}

const std::vector<const Listing*>& ValueWriter::candidates(const FunctionOfFrame& function) {
    const auto [place, is_new] = candidates_.try_emplace(function.source.function_name());
    if (is_new)
        place->second = saves.catalogue.candidates(plain_name(function.name), function.parameters);
    return place->second;
}

const Listing* ValueWriter::find_listing(const FunctionOfFrame& function, const Json& arguments) {
    for (const Listing* listing : candidates(function)) {
        // Only a frame says which function it is of, so one is made, and dropped unstarted.
        if (!listing->source || listing->may_be_overridden) {
            ValueReader trial{saves.catalogue, names, nullptr};
            trial.accepts_any_name = true;
            if (const Owned<Frame> frame = trial.make_frame(*listing, arguments); frame.get())
                listing->source = frame->source;
        }
        if (listing->source &&
            is_same_function(*listing->source, function.source, saves.is_reloading))
            return listing;
    }
    return nullptr;
}

} // namespace costate::detail
