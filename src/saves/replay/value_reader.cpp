#include "saves/replay/value_reader.hpp"

#include "machine/frames.hpp"
#include "memory/lasting_text.hpp"
#include "objects/sync/semaphore.hpp"
#include "saves/check/json_field.hpp"
#include "saves/objects.hpp"
#include "saves/record/tape_format.hpp"
#include "schedule/clocks.hpp"

#include <costate/scheduler.hpp>
#include <costate/stopwatch.hpp>
#include <costate/sync.hpp>

#include <fmt/format.h>

#include <array>
#include <limits>
#include <utility>

namespace costate::detail {
namespace {

template <class T>
Boxed box(T value) {
    return Boxed{new BoxOf<T>{std::in_place, std::move(value)}};
}

/// Its bytes then serve as any enum, duration or pointer that is made of such a value.
template <class T>
Boxed box_bytes(T value) {
    struct alignas(8) Bytes {
        std::array<std::byte, 8> bytes{};
    };
    Boxed boxed = box(Bytes{});
    std::memcpy(boxed->value, static_cast<const void*>(&value), sizeof value);
    return boxed;
}

/// Gives null if it does not fit in `size` bytes.
template <class Wide>
Boxed box_integer(Wide number, std::size_t size) {
    return as_integer_of<Wide>(size, [number]<class T>(T) {
        return std::in_range<T>(number) ? box_bytes(static_cast<T>(number)) : Boxed{};
    });
}

Boxed read_number(const ValueType& type, const Json& json) {
    using Range = std::numeric_limits<std::int64_t>;
    if (type.kind == ValueKind::boolean)
        return json.is_boolean() ? box_bytes(json.get<bool>()) : Boxed{};
    if (type.kind == ValueKind::real) {
        const std::optional<double> number = real_from_json(json);
        if (!number)
            return Boxed{};
        return type.size == sizeof(float) ? box_bytes(static_cast<float>(*number))
                                          : box_bytes(*number);
    }
    const auto number = integer_from_json(json, Range::min(), Range::max());
    if (type.kind == ValueKind::signed_integer)
        return number ? box_integer(*number, type.size) : Boxed{};
    const Json whole = unquoted_integer(json);
    const bool is_natural = whole.is_number_unsigned() || number.value_or(-1) >= 0;
    return is_natural ? box_integer(whole.get<std::uint64_t>(), type.size) : Boxed{};
}

/// A trial's text does not last.
Boxed read_text(const ValueType& type, const Json& json, bool is_trial) {
    if (type.kind == ValueKind::c_string && json.is_null())
        return box<const char*>(nullptr);
    std::optional<std::string> text = text_from_json(json);
    if (!text)
        return Boxed{};
    if (type.kind == ValueKind::string)
        return box(std::move(*text));
    const std::string& lasting = lasting_text(is_trial ? "" : std::string_view{*text});
    return type.kind == ValueKind::string_view ? box(std::string_view{lasting})
                                               : box(lasting.c_str());
}

std::optional<std::uint64_t> count_under(const Json& json, std::string_view key) noexcept {
    const Json* member = find_member(json, key);
    const auto number =
        member ? integer_from_json(*member, 0, std::numeric_limits<std::int64_t>::max())
               : std::nullopt;
    return number ? std::optional{static_cast<std::uint64_t>(*number)} : std::nullopt;
}

std::optional<std::size_t> machine_under(const LoadBindings& bindings, const Json& json) noexcept {
    return bindings.document.find_machine(count_under(json, "machine").value_or(0));
}

/// The number under "object", if the document has such an object of that kind.
std::optional<std::size_t> object_under(const LoadBindings& bindings, const Json& json,
                                        ValueKind kind) noexcept {
    const std::uint64_t number = count_under(json, "object").value_or(most_items);
    if (number >= most_items || !bindings.find_object(static_cast<std::size_t>(number), kind))
        return std::nullopt;
    return static_cast<std::size_t>(number);
}

Boxed read_stopwatch(LoadBindings& bindings, const Json& json) {
    const auto start = count_under(json, "start");
    const auto stopped_at = count_under(json, "stopped_at");
    const auto place = machine_under(bindings, json);
    if (!start || (!stopped_at && !place))
        return Boxed{};
    MachinePin machine =
        place ? MachinePin{share(bindings.machines[*place].data)} : bindings.make_ended_machine();
    if (!place) {
        const auto since = count_under(json, "since");
        machine->extras->clock =
            Clock{since ? Duration(*since) : bindings.document.now, Duration(*stopped_at), 1, true};
        if (const auto group = object_under(bindings, json, ValueKind::time_group))
            set_group(*machine, static_cast<TimeGroupData*>(bindings.objects[*group].target));
    }
    machine->need_extras();
    return box(Access::make<Stopwatch>(machine.release(), Duration(*start)));
}

Boxed read_hold(LoadBindings& bindings, const Json& json) {
    if (const auto place = machine_under(bindings, json)) {
        MachineData& machine = *bindings.machines[*place].data;
        ++need_own_clock(machine).holds;
        return box(Access::make<Hold>(share(&machine)));
    }
    const auto number = object_under(bindings, json, ValueKind::time_group);
    if (!number)
        return Boxed{};
    const auto taker = bindings.document.find_machine(count_under(json, "taker").value_or(0));
    TimeGroupHold& hold = make_hold(*static_cast<TimeGroupData*>(bindings.objects[*number].target),
                                    taker ? bindings.machines[*taker].data : nullptr);
    return box(Access::make<Hold>(&hold));
}

/// A trial has no bindings, and makes empty ones.
Boxed read_library_value(LoadBindings* bindings, const ValueType& type, const Json& json) {
    if (!json.is_null() && !json.is_object())
        return Boxed{};
    const bool is_empty = json.is_null() || !bindings;
    switch (type.kind) {
    case ValueKind::stopwatch:
        return is_empty ? box(Stopwatch{}) : read_stopwatch(*bindings, json);
    case ValueKind::hold:
        return is_empty ? box(Hold{}) : read_hold(*bindings, json);
    case ValueKind::permit: {
        if (is_empty)
            return box(Permit{});
        const auto number = object_under(*bindings, json, ValueKind::semaphore);
        if (!number)
            return Boxed{};
        auto& source = static_cast<PermitSource&>(channel_at(bindings->objects[*number].target));
        return box(Access::make<Permit>(source.take_regardless()));
    }
    case ValueKind::machine: {
        const auto place = is_empty ? std::nullopt : machine_under(*bindings, json);
        if (void* handle = place ? bindings->machines[*place].handle : nullptr;
            handle && lies_in(handle, bindings->giver))
            return box(std::move(*static_cast<Machine*>(handle)));
        MachineData* shared = place ? bindings->hand_out(*place) : nullptr;
        return box(shared ? Access::make<Machine>(shared) : Machine{});
    }
    default:
        return Boxed{};
    }
}

void* find_local(const LoadBindings& bindings, const ValueType& type, const Json& json) {
    if (const auto number = count_under(json, "frame")) {
        const Frame* frame = look_up(bindings.frames, *number).value_or(nullptr);
        if (const auto argument = count_under(json, "argument"); argument && frame) {
            const History& history = history_of(*frame);
            const auto index = static_cast<std::size_t>(*argument);
            const bool fits = *argument < count_of(history.parameters) &&
                              history.parameters[index]->id == type.id;
            return fits ? const_cast<void*>(parameter_address(history, index)) : nullptr;
        }
        const auto locals = frame ? saved_locals_of(*frame) : std::vector<SavedLocal*>{};
        const std::uint64_t index = count_under(json, "saved").value_or(locals.size());
        if (index >= locals.size())
            return nullptr;
        SavedLocal& local = *locals[static_cast<std::size_t>(index)];
        if (type.kind == ValueKind::saved && type.inner->id == local.type->id)
            return &local;
        return type.id == local.type->id ? local.value : nullptr;
    }
    if (type.kind == ValueKind::machine) {
        const auto place = machine_under(bindings, json);
        return place ? bindings.machines[*place].handle : nullptr;
    }
    const auto number = object_under(bindings, json, type.kind);
    if (!number || !has_identity(type.kind))
        return nullptr;
    const BoundObject& object = bindings.objects[*number];
    const ValueType* held = is_channel(type.kind) ? channel_at(object.target).type->value : nullptr;
    const bool holds_the_same =
        held && type.inner ? held->id == type.inner->id : held == type.inner;
    return holds_the_same ? object.handle : nullptr;
}

} // namespace

Boxed ValueReader::fail(const ValueType& type) {
    failure = fmt::format("a value that is no {}. It is damaged, or a patch has changed that type: "
                          "keep the type, or convert old saves before the load",
                          type_name(type.id));
    return Boxed{};
}

Boxed ValueReader::read_value(const ValueType& type, const Json& json) {
    Boxed value;
    switch (type.kind) {
    case ValueKind::boolean:
    case ValueKind::signed_integer:
    case ValueKind::unsigned_integer:
    case ValueKind::real:
        value = read_number(type, json);
        break;
    case ValueKind::string:
    case ValueKind::string_view:
    case ValueKind::c_string:
        value = read_text(type, json, !bindings_);
        break;
    case ValueKind::pointer: {
        void* address = json.is_null() ? nullptr : read_reference(*type.inner, json);
        return address || json.is_null() ? box_bytes(address) : Boxed{};
    }
    case ValueKind::optional:
        if (type.wrap && json.is_null())
            return Boxed{type.wrap(nullptr)};
        if (type.wrap && json.is_array() && json.size() == 1) {
            const Boxed contents = read_value(*type.inner, json.front());
            return Boxed{contents.get() ? type.wrap(contents->value) : nullptr};
        }
        break;
    case ValueKind::other:
        return read_listed(type, json);
    case ValueKind::coroutine:
        return read_coroutine(type, json);
    default:
        value = read_library_value(bindings_, type, json);
    }
    return value.get() ? std::move(value) : fail(type);
}

Boxed ValueReader::read_listed(const ValueType& type, const Json& json) {
    const ListedType* listed = catalogue_.find_type(type.id);
    if (!listed) {
        failure = fmt::format("a value of type {0}, which is not listed. Add saves.types<{0}>()",
                              type_name(type.id));
        return Boxed{};
    }
    Json plain = json;
    unescape_values(plain);
    Boxed value;
    const UnrecordedScope unrecorded;
    return attempt([&] { value.reset(listed->from_json(plain)); }, [] {}) ? std::move(value)
                                                                          : fail(type);
}

Boxed ValueReader::read_coroutine(const ValueType& type, const Json& json) {
    FramePtr owner;
    if (!type.wrap)
        return fail(type);
    if (json.is_null())
        return Boxed{type.wrap(&owner)};
    const Json* state = find_member(json, "state");
    const Json* arguments = find_member(json, "arguments");
    const std::optional<std::string> name = state ? text_from_json(*state) : std::nullopt;
    if (!name || !arguments)
        return fail(type);
    const Listing* listing = find_listing(*name);
    if (!listing)
        return Boxed{};
    if (listing->result != type.id)
        return fail(type);
    if (!bindings_)
        return Boxed{read_arguments(*listing, *arguments) ? type.wrap(&owner) : nullptr};
    Owned<Frame> frame = make_frame(*listing, *arguments);
    if (!frame.get())
        return Boxed{};
    owner = FramePtr{*frame.release()};
    return Boxed{type.wrap(&owner)};
}

void* ValueReader::read_reference(const ValueType& type, const Json& json) {
    alignas(64) static std::array<std::byte, 64> nowhere{};
    if (find_member(json, "scheduler") && type.id == value_type<Scheduler, false>.id)
        return &catalogue_.scheduler;
    const Json* name = find_member(json, "name");
    if (const std::optional<std::string> key = name ? text_from_json(*name) : std::nullopt) {
        if (const Named* named = names_.find(type.id, *key))
            return named->address;
        if (accepts_any_name)
            return nowhere.data();
        failure = fmt::format("a reference to the {} '{}', which has no name in this game. Make "
                              "it, and add it {}, before the load",
                              type_name(type.id), *key, names_.how_to_add());
        return nullptr;
    }
    const bool is_local =
        count_under(json, "frame") || count_under(json, "object") || count_under(json, "machine");
    if (is_local && !bindings_)
        return nowhere.data();
    void* local = is_local ? find_local(*bindings_, type, json) : nullptr;
    if (!is_local)
        fail(type);
    else if (!local)
        failure = "a reference to a local " + type_name(type.id) + " that no replay has made";
    return local;
}

const Listing* ValueReader::find_listing(std::string_view name) {
    const Listing* listing = catalogue_.find_state(name);
    if (!listing) {
        failure = fmt::format("the state '{0}', which is not listed. List it, or if a patch has "
                              "renamed it, add saves.state<new_name>(\"{0}\")",
                              name);
    }
    return listing;
}

std::optional<ValueReader::Arguments> ValueReader::read_arguments(const Listing& listing,
                                                                  const Json& json) {
    if (!json.is_array() || json.size() != listing.parameters.size()) {
        failure = fmt::format("the state '{}' with {} arguments, and its function takes {}. Keep a "
                              "listed state's parameters, and give a changed one a new name",
                              listing.name, json.size(), listing.parameters.size());
        return std::nullopt;
    }
    Arguments arguments;
    for (const auto& [type, is_reference] : listing.parameters) {
        const Json& argument = json[arguments.addresses.size()];
        const Json* value = is_reference ? find_member(argument, "kept") : &argument;
        const Boxed& boxed =
            arguments.boxes.emplace_back(value ? read_value(*type, *value) : Boxed{});
        void* address = !value        ? read_reference(*type, argument)
                        : boxed.get() ? boxed->value
                                      : nullptr;
        if (!address) {
            failure = fmt::format("the state '{}', whose argument {} is {}", listing.name,
                                  arguments.addresses.size() + 1, failure);
            return std::nullopt;
        }
        arguments.addresses.push_back(address);
    }
    return arguments;
}

Owned<Frame> ValueReader::make_frame(const Listing& listing, const Json& arguments) {
    std::optional<Arguments> read = read_arguments(listing, arguments);
    if (!read)
        return Owned<Frame>{};
    const UnrecordedScope unrecorded;
    Owned<Frame> frame{listing.call(read->addresses.data())};
    if (!frame.get()) {
        failure = fmt::format("the state '{}', whose function gives an empty State", listing.name);
        return frame;
    }
    for (std::size_t index = 0; index < read->boxes.size(); ++index) {
        if (Boxed& kept = read->boxes[index];
            kept.get() && listing.parameters[index].is_reference) {
            kept->next = frame->kept;
            frame->kept = kept.release();
        }
    }
    return frame;
}

} // namespace costate::detail
