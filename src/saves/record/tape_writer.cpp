#include "saves/record/tape_writer.hpp"

#include "machine/frames.hpp"
#include "machine/tree.hpp"
#include "objects/sync/semaphore.hpp"
#include "saves/format.hpp"
#include "saves/objects.hpp"
#include "saves/record/wait_shape.hpp"

#include <costate/stopwatch.hpp>
#include <costate/sync.hpp>

#include <string>

namespace costate::detail {
namespace {

template <class T>
T copy_as(const void* bytes) noexcept {
    T value;
    std::memcpy(static_cast<void*>(&value), bytes, sizeof value);
    return value;
}

/// Reads an integer of `size` bytes.
template <class Wide>
Wide widened(const void* value, std::size_t size) noexcept {
    return as_integer_of<Wide>(size, [value]<class T>(T) { return Wide{copy_as<T>(value)}; });
}

} // namespace

void TapeWriter::put_value(const ValueType& type, const void* value) {
    switch (type.kind) {
    case ValueKind::boolean:
        return tape_.put(ValueTag::boolean, copy_as<std::uint8_t>(value) != 0);
    case ValueKind::signed_integer:
        return tape_.put(ValueTag::signed_integer, widened<std::int64_t>(value, type.size));
    case ValueKind::unsigned_integer:
        return tape_.put(ValueTag::unsigned_integer, widened<std::uint64_t>(value, type.size));
    case ValueKind::real:
        return tape_.put(ValueTag::real, type.size == sizeof(float) ? copy_as<float>(value)
                                                                    : copy_as<double>(value));
    case ValueKind::string:
        return put_bytes(ValueTag::text, *static_cast<const std::string*>(value));
    case ValueKind::string_view:
        return put_bytes(ValueTag::text, *static_cast<const std::string_view*>(value));
    case ValueKind::c_string:
        if (const char* text = *static_cast<const char* const*>(value))
            return put_bytes(ValueTag::text, text);
        return tape_.put(ValueTag::null);
    case ValueKind::pointer:
        if (const void* address = target_at(value))
            return put_reference(address, *type.inner);
        return tape_.put(ValueTag::null);
    case ValueKind::optional:
        if (const void* contents = type.contents(value)) {
            tape_.put(ValueTag::list, std::size_t{1});
            return put_value(*type.inner, contents);
        }
        return tape_.put(ValueTag::null);
    case ValueKind::other:
        return put_listed(type, value);
    default:
        return put_library_value(type, value);
    }
}

// A member's address may be another's by the time of a save, so it is looked up now.
void TapeWriter::put_reference(const void* address, const ValueType& type) {
    Holder* holder = saves_.game ? saves_.game->holder_at(address) : nullptr;
    if (holder && pasts_)
        pasts_->mention(*holder);
    if (const auto entry = holder ? saves_.game->find_entry(*holder, address, type) : std::nullopt)
        tape_.put(ValueTag::member, holder, *entry);
    else
        tape_.put(ValueTag::reference, address, &type);
}

void TapeWriter::put_bytes(ValueTag tag, std::string_view bytes) {
    tape_.put(tag, bytes.size());
    if (!bytes.empty())
        tape_.append(bytes.data(), bytes.size());
}

void TapeWriter::put_listed(const ValueType& type, const void* value) {
    const ListedType* listed = saves_.catalogue.find_type(type.id);
    std::string bytes;
    const auto convert = [&] {
        const UnrecordedScope unrecorded;
        nlohmann::json::to_cbor(listed->to_json(value), bytes);
    };
    if (listed && attempt(convert, [] {}))
        put_bytes(ValueTag::cbor, bytes);
    else
        tape_.put(ValueTag::unsaveable, type.id);
}

void TapeWriter::put_library_value(const ValueType& type, const void* value) {
    const auto is_ours = [this](const void* block) { return &scheduler_of(block) == &scheduler_; };
    if (type.kind == ValueKind::coroutine) {
        Frame* frame = static_cast<const FramePtr*>(value)->get();
        if (!frame)
            return tape_.put(ValueTag::null);
        // Each takes two of the levels that a document may have.
        if (frame->recorded && nesting_ < static_cast<int>(deepest_nesting / 4)) {
            tape_.put(ValueTag::coroutine, function_of(*frame));
            ++nesting_;
            put_arguments(*frame);
            --nesting_;
            return;
        }
    } else if (type.kind == ValueKind::machine) {
        const MachineData* machine = Access::target(*static_cast<const Machine*>(value));
        if (!machine)
            return tape_.put(ValueTag::null);
        if (is_ours(machine))
            return tape_.put(ValueTag::machine, machine->id);
    } else if (type.kind == ValueKind::stopwatch) {
        const auto& stopwatch = *static_cast<const Stopwatch*>(value);
        const MachineData* machine = Access::target(stopwatch);
        if (!machine)
            return tape_.put(ValueTag::null);
        const Duration start = Access::start(stopwatch);
        if (is_ours(machine))
            return tape_.put(ValueTag::stopwatch, machine->id, start,
                             reading(scheduler_, *machine));
    } else if (type.kind == ValueKind::permit) {
        PermitSource* source = Access::target(*static_cast<const Permit*>(value));
        if (!source)
            return tape_.put(ValueTag::null);
        if (is_ours(source))
            return tape_.put(ValueTag::permit, serial_of(scheduler_, source->identity));
    } else if (type.kind == ValueKind::hold) {
        const auto& hold = *static_cast<const Hold*>(value);
        const MachineData* machine = Access::target(hold);
        const TimeGroupHold* taken = Access::group_hold(hold);
        if (!machine && !(taken && taken->group))
            return tape_.put(ValueTag::null);
        if (machine && is_ours(machine))
            return tape_.put(ValueTag::machine_hold, machine->id);
        if (!machine && is_ours(taken)) {
            return tape_.put(ValueTag::group_hold, serial_of(scheduler_, taken->group->identity),
                             taken->taker ? taken->taker->id : 0);
        }
    } else {
        return tape_.put(ValueTag::unsaveable, type.id);
    }
    tape_.put(ValueTag::out_of_reach, type.id);
}

void TapeWriter::put_arguments(Frame& frame) {
    const History& history = history_of(frame);
    const Referent storage = storage_of(frame);
    for (std::size_t index = 0; const ValueType* type = history.parameters[index]; ++index) {
        const void* address = parameter_address(history, index);
        if (lies_in(address, storage)) {
            put_value(*type, address);
        } else if (is_kept_by(frame, address)) {
            tape_.put(ValueTag::kept);
            put_value(*type, address);
        } else {
            put_reference(address, *type);
        }
    }
}

void TapeWriter::put_saved_locals(const History& history) {
    put_each_local(history,
                   [this](const SavedLocal& local) { put_value(*local.type, local.value); });
}

void TapeWriter::put_changed_locals(const History& history) {
    put_each_local(history, [this](const SavedLocal& local) { put_local(local); });
}

void TapeWriter::put_local(const SavedLocal& local) {
    constexpr std::size_t longest_to_repeat = 32;
    const std::size_t at = tape_.size();
    put_value(*local.type, local.value);
    const std::span<const std::byte> value = tape_.bytes().subspan(at);
    const bool is_plain =
        local.type->kind == ValueKind::other || local.type->kind == ValueKind::string;
    if (is_plain && local.noted_at != 0 && value.size() > longest_to_repeat &&
        std::ranges::equal(value, tape_.bytes().subspan(local.noted_at, value.size()))) {
        tape_.cut_to(at);
        tape_.put(ValueTag::same);
    } else {
        local.noted_at = static_cast<std::uint32_t>(at);
    }
}

template <std::invocable<const SavedLocal&> Put>
void TapeWriter::put_each_local(const History& history, Put put) {
    std::size_t count = 0;
    for (const SavedLocal* local = history.saved; local; local = local->links.next)
        ++count;
    if (count == 0)
        return tape_.put(ValueTag::null);
    tape_.put(ValueTag::list, count);
    while (count-- > 0) {
        const SavedLocal* local = history.saved;
        for (std::size_t newer = 0; newer < count; ++newer)
            local = local->links.next;
        put(*local);
    }
}

void TapeWriter::put_result(const Wait& wait, const ResultType* results) {
    if (wait.kind == NodeKind::race) {
        const auto& race = static_cast<const Group&>(wait);
        tape_.put(ValueTag::list, std::size_t{2}, ValueTag::unsigned_integer,
                  std::uint64_t{race.tally});
        put_result(*race.branches[race.tally], results_of_part(results, race.tally));
    } else if (wait.kind == NodeKind::all) {
        const auto& all = static_cast<const Group&>(wait);
        tape_.put(ValueTag::list, std::size_t{all.size});
        for (std::size_t index = 0; index < all.size; ++index)
            put_result(*all.branches[index], results_of_part(results, index));
    } else if (const ResultType* own = result_of(wait, results); own && own->type) {
        put_value(*own->type, own->get(wait));
    } else {
        tape_.put(ValueTag::null);
    }
}

} // namespace costate::detail
