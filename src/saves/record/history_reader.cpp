#include "saves/record/history_reader.hpp"

#include "saves/record/wait_shape.hpp"

#include <string>

namespace costate::detail {
namespace {

void skip_value(TapeReader& tape) noexcept {
    constexpr std::size_t word = sizeof(std::uint64_t);
    std::size_t bytes = 0;
    std::size_t values = 0;
    // clang-format off
    switch (tape.take<ValueTag>()) {
    case ValueTag::null:
    case ValueTag::same: break;
    case ValueTag::boolean: bytes = sizeof(bool); break;
    case ValueTag::text:
    case ValueTag::cbor: bytes = tape.take<std::size_t>(); break;
    case ValueTag::list: values = tape.take<std::size_t>(); break;
    case ValueTag::member:
    case ValueTag::reference: bytes = 2 * sizeof(void*); break;
    case ValueTag::kept: values = 1; break;
    case ValueTag::stopwatch: bytes = 3 * word; break;
    case ValueTag::group_hold: bytes = 2 * word; break;
    case ValueTag::coroutine: values = count_of(tape.take<FunctionOfFrame>().parameters); break;
    case ValueTag::out_of_reach:
    case ValueTag::unsaveable: bytes = sizeof(TypeKey); break;
    default: bytes = word; break;
    }
    // clang-format on
    tape.take_bytes(bytes);
    while (values-- > 0)
        skip_value(tape);
}

} // namespace

TapeReader arguments_of(const Frame& frame) noexcept {
    const History& history = history_of(frame);
    return TapeReader{history.tape, count_of(history.parameters) * sizeof(void*)};
}

TapeReader entries_of(const Frame& frame) noexcept {
    TapeReader tape = arguments_of(frame);
    for (std::size_t left = count_of(history_of(frame).parameters); left > 0; --left)
        skip_value(tape);
    return tape;
}

EntryHeader take_entry(TapeReader& tape) {
    EntryHeader header;
    switch (tape.take<EntryTag>()) {
    case EntryTag::wait: {
        header = tape.take<WaitHeader>();
        std::string shape;
        take_shape(tape, shape);
        return header;
    }
    case EntryTag::answer:
        header = tape.take<AnswerHeader>();
        break;
    case EntryTag::result:
        skip_value(tape);
        break;
    case EntryTag::checkpoint:
        tape.take<CheckpointHeader>();
        break;
    }
    skip_value(tape);
    return header;
}

} // namespace costate::detail
