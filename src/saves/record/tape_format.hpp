#pragma once

// What is on a history's tape. It holds addresses, and never leaves the process.
//
// A tape has the address of each parameter, then from the frame's start a value for each, and then
// entries. Each entry and each value is a tag, followed by what the comment beside that tag says.

#include "machine/history.hpp"

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <source_location>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

namespace costate::detail {

enum class EntryTag : std::uint8_t {
    answer,     ///< An `AnswerHeader` and a value.
    wait,       ///< Its line and its shape: see wait_shape.hpp.
    result,     ///< A value for the wait before it, and a list of the `Saved` locals.
    checkpoint, ///< A `CheckpointHeader`, and a list of the `Saved` locals.
};

enum class ValueTag : std::uint8_t {
    null,
    boolean,          ///< A `bool`.
    signed_integer,   ///< An `int64_t`.
    unsigned_integer, ///< A `uint64_t`.
    real,             ///< A `double`.
    text,             ///< A size, and that many bytes.
    cbor,             ///< The same, for the JSON of a listed type.
    list,             ///< A size, and that many values.
    reference,        ///< An address, and a pointer to the `ValueType` there.
    kept,             ///< The value that a parameter refers to and its frame keeps alive.
    machine,          ///< Its id.
    stopwatch,        ///< Its machine's id, its start, and what it read.
    permit,           ///< Its semaphore's serial.
    machine_hold,     ///< That machine's id.
    group_hold,       ///< That group's serial, and the id of the machine that took it.
    coroutine,        ///< A `FunctionOfFrame`, and a value for each parameter.
    unsaveable,       ///< A `TypeId`.
};

struct AnswerHeader {
    Query query;
    /// What `Query::made` has made.
    ValueKind made;
    /// At most one of these is set.
    std::uint64_t machine;
    std::uint64_t serial;
    std::int64_t action;
};

struct CheckpointHeader {
    const char* file;
    std::uint32_t line;
    std::uint32_t column;
    /// The history's `last_checkpoint`, `waits` and `answers` before it.
    std::uint32_t previous;
    std::uint32_t waits;
    std::uint32_t answers;
};

struct FunctionOfFrame {
    const char* name;
    std::source_location source;
    const ValueType* const* parameters;
};

inline FunctionOfFrame function_of(const Frame& frame) noexcept {
    return {frame.function, frame.source, history_of(frame).parameters};
}

inline std::size_t count_of(const ValueType* const* parameters) noexcept {
    std::size_t count = 0;
    while (parameters[count])
        ++count;
    return count;
}

/// Gives `use(T{})`, where `T` is the integer of `size` bytes that is signed if `Wide` is.
template <class Wide, class Use>
auto as_integer_of(std::size_t size, Use use) {
    constexpr bool is_signed = std::is_signed_v<Wide>;
    return size == 1   ? use(std::conditional_t<is_signed, std::int8_t, std::uint8_t>{})
           : size == 2 ? use(std::conditional_t<is_signed, std::int16_t, std::uint16_t>{})
           : size == 4 ? use(std::conditional_t<is_signed, std::int32_t, std::uint32_t>{})
                       : use(Wide{});
}

/// Oldest first.
inline std::vector<SavedLocal*> saved_locals_of(const Frame& frame) {
    std::vector<SavedLocal*> locals;
    for (SavedLocal* local = history_of(frame).saved; local; local = local->links.next)
        locals.insert(locals.begin(), local);
    return locals;
}

class TapeReader {
public:
    explicit TapeReader(const Tape& tape, std::size_t from = 0) noexcept
        : rest_(tape.bytes().subspan(from)) {}

    [[nodiscard]] bool at_end() const noexcept { return rest_.empty(); }

    std::span<const std::byte> take_bytes(std::size_t count) noexcept {
        const std::span<const std::byte> taken = rest_.first(count);
        rest_ = rest_.subspan(count);
        return taken;
    }

    template <class T>
    T take() noexcept {
        constexpr std::size_t size = sizeof(T); // NOLINT(bugprone-sizeof-expression)
        T value;
        std::memcpy(static_cast<void*>(&value), take_bytes(size).data(), size);
        return value;
    }

    /// A size, and that many bytes.
    std::string_view take_text() noexcept {
        const auto size = take<std::size_t>();
        return {reinterpret_cast<const char*>(take_bytes(size).data()), size};
    }

private:
    std::span<const std::byte> rest_;
};

} // namespace costate::detail
