#pragma once

// What is on a history's tape. It holds addresses, and never leaves the process.
//
// A tape has the address of each parameter, then from the frame's start a value for each, and then
// entries. Each entry and each value is a tag, followed by what the comment beside that tag says.

#include "machine/frames.hpp"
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
    wait,       ///< A `WaitHeader` and its shape: see wait_shape.hpp.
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
    member,           ///< A pointer to a `Holder`, and a place among its layout's entries.
    same,             ///< For a `Saved` local: the value that it was last noted with.
    kept,             ///< The value that a parameter refers to and its frame keeps alive.
    machine,          ///< Its id.
    stopwatch,        ///< Its machine's id, its start, and what it read.
    permit,           ///< Its semaphore's serial.
    machine_hold,     ///< That machine's id.
    group_hold,       ///< That group's serial, and the id of the machine that took it.
    coroutine,        ///< A `FunctionOfFrame`, and a value for each parameter.
    unsaveable,       ///< A `TypeKey`.
    out_of_reach,     ///< The same, for a value of one of the library's types.
};

struct AnswerHeader {
    Query query;
    /// What `Query::made` has made.
    ValueKind made{};
    /// The column of a `Saved` local. For what was made after a `replaying()`, its offset in the
    /// frame, if it was there.
    std::uint32_t place = 0;
    /// At most one of these is set.
    std::uint64_t machine = 0;
    std::uint64_t serial = 0;
    std::int64_t action = 0;
    /// Where the machine or the object that was made stood then.
    const void* address = nullptr;
};

/// Hashes of the lengths and arguments in a wait, by which a load tells it from its neighbours.
/// Each is zero if there are none.
struct Digest {
    std::uint32_t all = 0;
    std::uint32_t text = 0;
};

struct WaitHeader {
    int line;
    Digest digest;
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

/// Where the parameter is, or what it refers to.
inline const void* parameter_address(const History& history, std::size_t index) noexcept {
    const void* address = nullptr;
    std::memcpy(static_cast<void*>(&address), &history.tape.bytes()[index * sizeof address],
                sizeof address);
    return address;
}

/// Zero unless the address is in the frame.
inline std::uint32_t offset_in(Frame& frame, const void* address) noexcept {
    if (!lies_in(address, storage_of(frame)))
        return 0;
    return static_cast<std::uint32_t>(static_cast<const std::byte*>(address) -
                                      static_cast<const std::byte*>(block_of(frame)));
}

inline bool is_kept_by(const Frame& frame, const volatile void* address) noexcept {
    const KeepAlive* kept = frame.kept;
    while (kept && !lies_in(address, {kept, kept->size}))
        kept = kept->next;
    return kept != nullptr;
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
        : rest_(tape.bytes().subspan(from)), size_(tape.size()) {}

    [[nodiscard]] std::size_t offset() const noexcept { return size_ - rest_.size(); }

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
    std::size_t size_;
};

} // namespace costate::detail
