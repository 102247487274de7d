#pragma once

// What the headers tell a `Saves` that only they know: types, and where values are.

#include <costate/detail/link.hpp>
#include <costate/detail/node.hpp>
#include <costate/detail/value_type.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace costate::detail {

/// Gives a new frame its history. `addresses` are those of its parameters.
void note_parameters(Frame& frame, const ValueType* const* types,
                     const volatile void* const* addresses) noexcept;

/// Where the results are in a wait and its branches. It is null for a wait that has none, but for
/// those of the library's own types, which are known by their `WaitKind`.
struct ResultType {
    // Of a leaf or a task.
    const ValueType* type = nullptr;
    const void* (*get)(const Wait& wait) noexcept = nullptr;
    /// Moves from `value`.
    void (*put)(Wait& wait, void* value) = nullptr;
    std::size_t wait_size = 0;
    /// Where the game's function is in such a wait, if it has one that may change itself.
    Referent (*function)(const Wait& wait) noexcept = nullptr;

    // Of a wait with branches or a trigger. The branches of a vector share one.
    const ResultType* const* parts = nullptr;
    std::size_t part_count = 0;
};

/// A wait with branches or a trigger names them as `Parts`. One that keeps a result names its type
/// as `Stored`, and has `stored()` and `store(value)`.
template <class... Ws>
struct PartList {};

template <class W>
struct ResultsOf {
    static constexpr bool any = false;
    static constexpr const ResultType* pointer = nullptr;
};

template <class W>
    requires(!std::is_void_v<typename W::Stored>)
struct ResultsOf<W> {
    using T = typename W::Stored;

    static Referent function_in([[maybe_unused]] const Wait& wait) noexcept {
        if constexpr (requires { sizeof(W::fn); })
            return {static_cast<const void*>(detail::address_of(static_cast<const W&>(wait).fn)),
                    sizeof(W::fn)};
        else
            return {};
    }

    static constexpr bool any = true;
    static constexpr ResultType type{&value_type<T>,
                                     [](const Wait& wait) noexcept -> const void* {
                                         return static_cast<const W&>(wait).stored();
                                     },
                                     [](Wait& wait, void* value) {
                                         static_cast<W&>(wait).store(
                                             std::move(*static_cast<T*>(value)));
                                     },
                                     sizeof(W), &function_in};
    static constexpr const ResultType* pointer = &type;
};

template <class List>
struct ResultsOfParts;

template <class... Ws>
struct ResultsOfParts<PartList<Ws...>> {
    static constexpr bool any = (ResultsOf<Ws>::any || ...);
    static constexpr const ResultType* parts[] = {ResultsOf<Ws>::pointer...};
    static constexpr ResultType type{.parts = parts, .part_count = sizeof...(Ws)};
    static constexpr const ResultType* pointer = &type;
};

template <class W>
    requires ResultsOfParts<typename W::Parts>::any
struct ResultsOf<W> : ResultsOfParts<typename W::Parts> {};

/// Describes the wait that a recorded frame is suspending on.
void note_results(Frame& frame, const ResultType& results) noexcept;

struct Channel;
class Displaced;
struct Event;

/// What kind of object a channel stands for, and how its events hold their values.
struct ChannelType {
    ValueKind kind;
    /// These are null if it has no values.
    const ValueType* value = nullptr;
    const void* (*value_in)(const Event& event) noexcept = nullptr;
    /// Moves from `value`.
    Event* (*make_event)(void* value) = nullptr;
    /// Gives a property's event another value.
    void (*assign)(Event& event, const void* value, Displaced& displaced) = nullptr;
};

/// Called when the public object at `handle` has been made.
void note_channel(Channel& channel, const ChannelType& type, void* handle) noexcept;

/// The calls whose answers a replay repeats.
enum class Query : std::uint8_t {
    saved,
    made,
    now,
    name,
    id,
    running,
    state,
    time_in_state,
    is_in,
    paused,
    speed,
    fast_forward,
    elapsed,
    down,
    value,
    take,
    suspended,
    size,
    available,
    get,
    /// The id of the machine that a `Machine` stood for, or that took a hold on a group.
    target,
    stopwatch,
    skipping,
    has_permit,
    /// The size of a roster, and the id of the member that it has added.
    members,
    added,
    /// How many there are.
    count,
};

/// The base of `Saved`. It belongs to the state or task that is running as it is made, if that is
/// recorded.
struct SavedLocal {
    /// Gives it another value, which it may move from.
    using Assign = void (*)(SavedLocal& local, void* given, Displaced& displaced);

    SavedLocal(const ValueType& value_type, std::size_t whole_size, Assign assign_value,
               std::source_location written_at) noexcept
        : type(&value_type), assign(assign_value), size(whole_size), column(written_at.column()) {}
    SavedLocal(const SavedLocal&) = delete;
    SavedLocal& operator=(const SavedLocal&) = delete;
    ~SavedLocal() { leave_any_list(*this); }

    /// In a replay, the value that it was made with. Else null. `offered` is the value that the
    /// replay has for it, or null.
    [[nodiscard]] Boxed recall(const void* offered);
    /// Called once the `Saved` has its first value.
    void join(void* first_value) noexcept;

    const ValueType* type;
    Assign assign;
    /// The size of the derived object.
    std::size_t size;
    std::uint32_t column;
    void* value = nullptr;
    /// Where its latest value is on its frame's tape, or zero.
    mutable std::uint32_t noted_at = 0;
    /// In a replay, the JSON of its latest value.
    mutable const void* recalled = nullptr;
    /// In its frame's list, if that is recorded.
    mutable Links<SavedLocal> links;
};

class RecordedBody;

/// While it lives, the running frame's history takes no notes.
class UnrecordedScope {
public:
    UnrecordedScope() noexcept;
    UnrecordedScope(const UnrecordedScope&) = delete;
    UnrecordedScope& operator=(const UnrecordedScope&) = delete;
    ~UnrecordedScope();

private:
    RecordedBody* outer_;
};

/// The calls that run other code, which a replay skips. They are part of the save format.
enum class Skipped : std::uint8_t {
    go,
    spawn,
    stop,
    /// A `Machine` or a `Resumable` is destroyed or assigned to.
    end,
    add,
    /// These may call the functions of waits, and so change any data that those can reach.
    resume,
    callback,
    /// How many there are.
    count,
};

/// Spans such a call, in play and in a replay alike. The running frame's history notes what the
/// call has done to the game's data, and a replay does the same to it.
class SkippedScope {
public:
    /// With `may_run` false, the call is only counted.
    explicit SkippedScope(Skipped call, bool may_run = true) noexcept;
    SkippedScope(const SkippedScope&) = delete;
    SkippedScope& operator=(const SkippedScope&) = delete;
    ~SkippedScope();

private:
    RecordedBody* body_;
};

/// Whether this thread is replaying states for a load.
bool is_replaying() noexcept;

} // namespace costate::detail
