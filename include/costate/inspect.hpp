#pragma once

// What machines are doing now, and what they have done.

#include <costate/detail/callback.hpp>
#include <costate/detail/guard.hpp>
#include <costate/duration.hpp>
#include <costate/machine.hpp>
#include <costate/scheduler.hpp>
#include <costate/transition.hpp>

#include <fmt/format.h>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

namespace costate {

/// One row of a machine's live tree.
struct Activity {
    enum class Kind : std::uint8_t { state, task, wait, value };

    Kind kind = Kind::state;
    /// Its parent is the nearest row above with a smaller depth.
    int depth = 0;
    /// The function of a state or task, the name that `show` gave a value, or the kind of wait:
    /// "after", "until", "race", ...
    std::string_view name;
    /// More about a wait, such as "2 s", "action 3" or, for an `on`, "-> chase". Empty if there is
    /// no more. For a value, its text.
    std::string detail;
    /// Where a state or task is suspended, or a labelled wait was written.
    std::string_view file;
    int line = 0;
    /// True if it is frozen by a push, or is in a `Resumable` that nothing awaits.
    bool frozen = false;
    /// How long a state or task has run.
    Duration elapsed{};
    /// The time that a timer has left, and its full length.
    std::optional<Duration> left;
    Duration length{};
    /// A wait's label, or the name of its source, such as the `Signal` or `Mailbox` that it waits
    /// on.
    std::string label{};
    /// True if the wait's source has been destroyed.
    bool source_destroyed = false;
    /// The coroutine frame of a state or task, for a debugger such as gdb.
    const void* frame = nullptr;
};

/// A copy of what one machine is doing.
struct MachineView {
    std::uint64_t id = 0;
    std::string name;
    bool running = false;
    bool paused = false;
    double speed = 1;
    /// The running rows come first and then the frozen ones, with parents before their children. If
    /// a `Resumable` is a local, its frozen child comes last under the state or task that owns it.
    std::vector<Activity> tree;
    /// The name of its `TimeGroup`.
    std::string group{};
    /// It is `paused` only by holds, and so keeps its signals.
    bool held = false;
    /// How many events it has kept and is yet to get, counting those for pushed states.
    std::size_t kept = 0;
};

[[nodiscard]] MachineView inspect(const Machine& machine);
/// All its machines, detached ones too, in spawn order.
[[nodiscard]] std::vector<MachineView> inspect(const Scheduler& scheduler);

namespace detail {

struct ShownValue : Guard {
    using Format = std::string (*)(const ShownValue&);

    ShownValue(const char* value_name, Format format_value);

    const char* name;
    Format format;
};

template <class T>
concept Formattable = fmt::is_formattable<const T&>::value;

} // namespace detail

/// What `show` gives.
template <std::invocable F>
class [[nodiscard]] Shown : detail::ShownValue {
public:
    Shown(const char* value_name, F get) : ShownValue(value_name, &text_of), get_(std::move(get)) {}

private:
    static std::string text_of(const ShownValue& shown) {
        const auto& value = static_cast<const Shown&>(shown).get_();
        return fmt::format("{}", value);
    }

    F get_;
};

/// Lists `value` under the running state or task in the live tree, for as long as the result lives.
/// `name` is a string literal. `value` is a variable that outlives the result, or a function that
/// returns what to show and changes nothing. It is read only when the tree is.
template <class T>
[[nodiscard]] auto show(detail::Label name, T&& value) {
    using Plain = std::remove_cvref_t<T>;
    if constexpr (std::invocable<const Plain&>) {
        static_assert(detail::Formattable<std::remove_cvref_t<std::invoke_result_t<const Plain&>>>,
                      "costate: fmt cannot format what this function gives to show. Return a "
                      "number or a string, or specialise fmt::formatter for its type");
        return Shown<std::decay_t<T>>{name.text, std::forward<T>(value)};
    } else {
        static_assert(std::is_lvalue_reference_v<T>,
                      "costate: show needs a variable, and a temporary would never change. Pass a "
                      "lambda that returns the value, as in show(name, [&] { return a + b; })");
        static_assert(detail::Formattable<Plain>,
                      "costate: fmt cannot format this value. Pass show a lambda that returns a "
                      "number or a string, or specialise fmt::formatter for its type");
        const auto get = [address = std::addressof(value)]() -> const auto& { return *address; };
        return Shown<std::remove_const_t<decltype(get)>>{name.text, get};
    }
}

namespace detail {

/// Copies of the names of states and files that last as long as the process, and of definitions
/// that last as long as this. The originals go if their code is unloaded.
class LastingNames {
public:
    void put_in(Transition& transition);

private:
    const char* copy_of(std::string_view name);
    const Definition* copy_of(const Definition& definition);

    std::set<std::string_view> known_;
    /// By line, column, signature and file.
    std::map<std::tuple<unsigned, unsigned, std::string_view, std::string_view>, const Definition*>
        definitions_;
    /// By qualified name, file name, line and column: the instances of a template are one function.
    std::map<std::tuple<std::string, std::string_view, unsigned, unsigned>, Definition> functions_;
};

} // namespace detail

/// Keeps a scheduler's latest transitions. It may outlive the scheduler.
class Trace {
public:
    explicit Trace(Scheduler& scheduler, std::size_t capacity = 100'000);
    Trace(const Trace&) = delete;
    Trace& operator=(const Trace&) = delete;

    /// Oldest first. Their names are valid for as long as they are in the trace.
    [[nodiscard]] const std::deque<Transition>& transitions() const noexcept {
        return transitions_;
    }

    void clear() noexcept;

private:
    void record(const Transition& transition);
    std::string_view keep(std::string_view name);
    void release(std::string_view name) noexcept;

    std::size_t capacity_;
    std::deque<Transition> transitions_;
    /// The machines' names and the labels, and how often each is used.
    std::map<std::string, std::size_t, std::less<>> names_;
    detail::LastingNames code_names_;
    Watch watch_;
};

/// What `fmt::format("{}", ...)` gives: the live tree, or a line for each transition.
[[nodiscard]] std::string to_string(const Machine& machine);
[[nodiscard]] std::string to_string(const Scheduler& scheduler);
[[nodiscard]] std::string to_string(const Transition& transition);
[[nodiscard]] std::string to_string(const Trace& trace);

/// The state diagram of the transitions seen, with what each edge waited for and how often it was
/// taken. Machines whose names differ only in a trailing number share one box.
[[nodiscard]] std::string to_mermaid(const Trace& trace);
[[nodiscard]] std::string to_dot(const Trace& trace);

/// A timeline for Perfetto, as JSON, with a track for each machine.
[[nodiscard]] std::string to_chrome_trace(const Trace& trace);

namespace detail {

MachineView view_of(const MachineData& machine);

void print_tree(const Machine& machine);
void print_trees(const Scheduler& scheduler);

/// Accepts only a plain `{}`. With fmt 9's parser of fill and width, g++ 12 warns in the game's own
/// build.
template <class T>
struct TextFormatter {
    constexpr fmt::format_parse_context::iterator parse(fmt::format_parse_context& context) {
        return context.begin();
    }

    fmt::format_context::iterator format(const T& value, fmt::format_context& context) const {
        return fmt::format_to(context.out(), "{}", costate::to_string(value));
    }
};

} // namespace detail

// Emitted even if the program never calls it, so that a debugger can.
#if __has_cpp_attribute(gnu::used)
#define COSTATE_FOR_DEBUGGERS [[gnu::used]]
#else
#define COSTATE_FOR_DEBUGGERS
#endif

/// Prints the live tree to stderr, with the address of each frame.
COSTATE_FOR_DEBUGGERS inline void dump(const Machine& machine) {
    detail::print_tree(machine);
}

COSTATE_FOR_DEBUGGERS inline void dump(const Scheduler& scheduler) {
    detail::print_trees(scheduler);
}

#undef COSTATE_FOR_DEBUGGERS

} // namespace costate

template <>
struct fmt::formatter<costate::Machine> : costate::detail::TextFormatter<costate::Machine> {};
template <>
struct fmt::formatter<costate::Scheduler> : costate::detail::TextFormatter<costate::Scheduler> {};
template <>
struct fmt::formatter<costate::Transition> : costate::detail::TextFormatter<costate::Transition> {};
template <>
struct fmt::formatter<costate::Trace> : costate::detail::TextFormatter<costate::Trace> {};
