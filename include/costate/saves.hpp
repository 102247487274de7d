#pragma once

// Saves a scheduler's machines as JSON, and loads them in another process or a patched game.
// Link `costate::saves`. The files that only define states need no more than <costate/saved.hpp>.

#include <costate/detail/listing.hpp>
#include <costate/saved.hpp>
#include <costate/scheduler.hpp>

#include <nlohmann/json.hpp>

#include <concepts>
#include <cstddef>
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

} // namespace detail

/// A function or member function that returns a `State` or a `Task`. A lambda cannot be listed.
template <auto Function>
concept Listable = detail::ShapeOfFunction<Function>::is_coroutine;

/// A type with nlohmann_json's `to_json` and `from_json`.
template <class T>
concept JsonConvertible =
    std::constructible_from<nlohmann::json, const T&> && requires(const nlohmann::json& json) {
        { json.get<T>() } -> std::same_as<T>;
    };

/// The game's objects, under keys that are the same in every process. Make it afresh for each save
/// or load, since it holds their addresses.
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

/// Something that a save or a load could not do exactly.
struct SaveProblem {
    enum class Kind {
        /// A wait of the same shape was on another line of its function. The state goes on.
        other_line,
        /// A task or child that is not listed was given other arguments. It goes on with those.
        other_arguments,
        // With these, the nearest listed state starts again as the next tick starts.
        /// The replay went another way.
        diverged,
        /// The state has ended more waits than `history_limit` with no checkpoint to forget them.
        too_long,
        /// The state has caught an exception, or met a value that cannot be saved.
        unsaveable_past,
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
    /// The states that will start again when `doc` is loaded.
    std::vector<SaveProblem> problems;
};

/// Records what a scheduler's states do, so that they can be saved at any tick.
class Saves {
public:
    /// Make it before any state. `history_limit` is the most waits that one state or task
    /// remembers.
    explicit Saves(Scheduler& scheduler, std::size_t history_limit = 1'000);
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
        list_function(name, detail::ShapeOfFunction<Function>::template list<Function>());
    }

    /// Lists the types of arguments, results, events and `Saved` locals, before any state meets
    /// one. Numbers, enums, strings, durations, pointers and optionals of these need no listing.
    template <JsonConvertible... Ts>
    void types() {
        (list_type(detail::ListedType::of<Ts>()), ...);
    }

    /// Saves the scheduler, its machines, and the library's objects in `names`. Call it between
    /// ticks. Throws an `Error` if something is not listed or not named.
    [[nodiscard]] SaveResult save(const Names& names) const;

    /// Replaces all that the scheduler has with `doc`. `restore_data` is to assign the game's own
    /// saved data in place: it is called before the replay, and again after it.
    /// Throws an `Error`, and changes nothing, if `doc` is damaged or newer, or has a state or an
    /// object that is not known.
    [[nodiscard]] std::vector<SaveProblem> load(const nlohmann::json& doc, const Names& names,
                                                const std::function<void()>& restore_data = {});

private:
    friend detail::Access;
    [[nodiscard]] detail::SavesData* target() const noexcept { return data_; }
    void list_function(std::string_view name, const detail::ListedFunction& function);
    void list_type(const detail::ListedType& type);

    detail::SavesData* data_;
};

} // namespace costate
