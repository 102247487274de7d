#pragma once

// Saves a scheduler's machines as JSON, and loads them in another process or a patched game.
// Link `costate::saves`. The files that only define states need no more than <costate/saved.hpp>.

#include <costate/detail/json_check.hpp>
#include <costate/detail/layout.hpp>
#include <costate/detail/listing.hpp>
#include <costate/roster.hpp>
#include <costate/saved.hpp>
#include <costate/scheduler.hpp>

#include <nlohmann/json.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace costate {
namespace detail {

class NameTable;
class SavesData;

/// The objects that keep something between ticks, and so are missed if a save lacks them.
constexpr bool keeps_state(ValueKind kind) noexcept {
    return kind == ValueKind::stopwatch || kind == ValueKind::roster ||
           kind == ValueKind::time_group || (kind > ValueKind::signal && kind < ValueKind::wait);
}

template <class T>
concept Ignorable = keeps_state(ValueTraits<T>::kind);

} // namespace detail

// So that data may hold ids.

inline void to_json(nlohmann::json& json, Id id) {
    json = id.number();
}

inline void from_json(const nlohmann::json& json, Id& id) {
    id = Id{json.get<std::uint64_t>()};
}

/// For a game that saves by hand: its objects, under keys that are the same in every process. Make
/// it afresh for each save or load, since it holds their addresses.
class Names {
public:
    Names();
    Names(Names&&) noexcept;
    Names& operator=(Names&&) noexcept;
    ~Names();

    /// Names an object that states refer to, or one of the library's that the game owns. Objects of
    /// different types may share a key. A parameter finds it only under that parameter's own type,
    /// so name a base class as `add<Base>(key, derived)`.
    template <class T>
        requires std::is_object_v<T>
    void add(std::string_view key, T& object) {
        static_assert(!std::is_const_v<T> || detail::ValueTraits<std::remove_cv_t<T>>::kind <
                                                 detail::ValueKind::stopwatch,
                      "costate: a load changes the library's objects, so name them through a "
                      "reference that is not const");
        add_object(key, detail::value_type<T, false>,
                   const_cast<std::remove_cv_t<T>*>(detail::address_of(object)));
    }

private:
    friend detail::Access;
    [[nodiscard]] const detail::NameTable* target() const noexcept { return table_.get(); }
    void add_object(std::string_view key, const detail::ValueType& type, void* address);

    std::unique_ptr<detail::NameTable> table_;
};

/// Something that a save or a load could not do exactly. It is an `Error` unless restarts are
/// allowed.
struct SaveProblem {
    enum class Kind {
        /// A wait of the same shape was on another line of its function. The state goes on.
        other_line,
        /// A task or child that is not listed was given other arguments. It goes on with those.
        other_arguments,
        // With the next four, the nearest listed state starts again as the next tick starts.
        /// The replay went another way.
        diverged,
        /// The state has ended more waits than `history_limit`, and could not forget them.
        too_long,
        /// The state has caught an exception, or met a value that cannot be saved.
        unsaveable_past,
        /// A local that is not `Saved` has changed during a wait.
        changed_local,
        /// The game has a `Machine` that the save lacks. It is left stopped.
        new_machine,
    };

    Kind kind{};
    std::string machine;
    std::string state;
    std::string file;
    int line = 0;
    /// The cause and the fix.
    std::string text;
};

/// As in "too_long".
[[nodiscard]] std::string_view to_string(SaveProblem::Kind kind) noexcept;
/// One line, with the place, the kind and the text.
[[nodiscard]] std::string to_string(const SaveProblem& problem);

struct SaveResult {
    nlohmann::json doc;
    /// The states that will start again when `doc` is loaded. Empty unless restarts are allowed.
    std::vector<SaveProblem> problems;
};

/// Records what a scheduler's states do, so that they can be saved at any tick. A load is exact, or
/// it is refused.
class Saves {
public:
    struct ByHand {
        explicit ByHand() = default;
    };

    /// For a game that saves its data itself, and names its objects.
    static constexpr ByHand by_hand{};

    /// Saves all that `game.fields(f)` or `fields(f, game)` lists. Make it after the game, and
    /// before any state. `history_limit` is the most waits that one state or task remembers.
    template <class Game>
        requires(std::is_class_v<Game> && !std::is_same_v<std::remove_cv_t<Game>, ByHand>)
    Saves(Scheduler& scheduler, Game& game, std::size_t history_limit = 1'000)
        : Saves(scheduler, by_hand, history_limit) {
        static_assert(detail::HasFields<Game, detail::Describer>,
                      "costate: the game has no fields. Give it void fields(auto& f) { f(\"gold\", "
                      "gold); }, or save its data yourself with Saves{scheduler, Saves::by_hand}");
        know_game(detail::address_of(game), &detail::layout_of<Game>);
    }

    Saves(Scheduler& scheduler, ByHand, std::size_t history_limit = 1'000);

    template <class Unused = void>
    explicit Saves(Scheduler&, std::size_t = 0) : data_(nullptr) {
        static_assert(detail::always_false<Unused>,
                      "costate: say where the game's data is. Saves{scheduler, game} saves what "
                      "game.fields(f) lists, and Saves{scheduler, Saves::by_hand} leaves the data "
                      "to you");
    }

    Saves(const Saves&) = delete;
    Saves& operator=(const Saves&) = delete;
    ~Saves();

    /// Lists states under their qualified names. Each one that is spawned, yielded, pushed or gone
    /// to must be listed. A task or a first child may be, to have its arguments saved.
    template <auto... Functions>
        requires(Listable<Functions> && ...)
    void states() {
        (state<Functions>({}), ...);
    }

    /// Lists one under a given name: a template, an overload, or a state that a patch has renamed.
    template <auto Function>
        requires Listable<Function>
    void state(std::string_view name) {
        using Shape = detail::ShapeOfFunction<Function>;
        list_function(name, Shape::template list<Function>());
        for (const detail::ListedType& type : detail::listed_types_of(Shape{}))
            list_type(type);
    }

    /// Lists the other types of results, events and `Saved` locals, before any state meets one.
    /// Numbers, enums, strings, durations, pointers and optionals need no listing, and nor do the
    /// types of fields, of their events, and of listed states' parameters.
    template <JsonConvertible... Ts>
    void types() {
        (list_type(detail::ListedType::of<Ts>()), ...);
    }

    /// Leaves one of the library's objects out of saves on purpose. A load does not change it.
    template <class T>
        requires detail::Ignorable<T>
    void ignore(const T& object) {
        ignore_object(detail::ValueTraits<T>::kind, detail::address_of(object));
    }

    /// From now on, a state that cannot go on exactly starts again, and is among the problems that
    /// `save` and `load` return. It may then grant a reward twice.
    void allow_restarts() noexcept;

    /// From now on, a load gives each `Input` the keys that were held at the save, and not those
    /// that are held now. That suits tests and recorded plays.
    void restore_held_keys() noexcept;

    /// Saves the game's fields and its machines. Call it between ticks. Throws an `Error` if a load
    /// would not be exact.
    [[nodiscard]] SaveResult save() const;

    /// Replaces them with those of `doc`. Throws an `Error` if it cannot do that exactly. What can
    /// be checked beforehand changes nothing, and what only the replay finds leaves all machines
    /// stopped.
    std::vector<SaveProblem> load(const nlohmann::json& doc);

    /// By hand: saves the scheduler, its machines, and the library's objects in `names`.
    [[nodiscard]] SaveResult save(const Names& names) const;

    /// Loads a save that was made by hand, or by version 1.1. `restore_data` is to assign the
    /// game's own saved data in place. It is called before the replay, and again after it.
    std::vector<SaveProblem> load(const nlohmann::json& doc, const Names& names,
                                  const std::function<void()>& restore_data);
    template <class Unused = void>
    std::vector<SaveProblem> load(const nlohmann::json&, const Names&) {
        static_assert(
            detail::always_false<Unused>,
            "costate: a replay changes the game's data, so load needs a function that puts "
            "it back, as in load(doc, names, [&] { data.get_to(game); })");
        return {};
    }

private:
    friend detail::Access;
    friend class Reloader;
    [[nodiscard]] detail::SavesData* target() const noexcept { return data_; }
    void list_function(std::string_view name, const detail::ListedFunction& function);
    void know_game(void* game, detail::LayoutOf layout);
    void ignore_object(detail::ValueKind kind, const void* address);
    void list_type(const detail::ListedType& type);

    detail::SavesData* data_;
};

} // namespace costate
