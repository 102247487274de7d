#pragma once

// The states and types that a game has listed.

#include "saves/lookup.hpp"

#include <costate/detail/listing.hpp>
#include <costate/scheduler.hpp>

#include <cstdint>
#include <deque>
#include <optional>
#include <source_location>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

namespace costate::detail {

struct Listing : ListedFunction {
    /// As saves have it.
    std::string name;
    /// Its function's own, unqualified.
    std::string function;
    /// That of its frames, once one has been made to find out.
    mutable std::optional<std::source_location> source;
    /// It is in a module that a `Reloader` may replace.
    bool is_live;
};

/// The last two are for the states of a module, which `remove_live_states` removes.
enum class Listed : std::uint8_t { for_good, live, if_missing };

class Catalogue {
public:
    explicit Catalogue(Scheduler& saved) noexcept : scheduler(saved) {}

    /// An empty `name` stands for the function's qualified name.
    void add(std::string_view name, const ListedFunction& function, Listed as = Listed::for_good);
    void add(const ListedType& type);
    void remove_live_states();

    /// Each gives null if there is none.
    [[nodiscard]] const Listing* find_state(std::string_view name) const noexcept {
        return look_up(by_name_, name).value_or(nullptr);
    }
    [[nodiscard]] const ListedType* find_type(TypeKey type) const noexcept;

    /// Whether a listed function is at that address.
    [[nodiscard]] bool has_code_at(std::uintptr_t address) const noexcept {
        return addresses_.contains(address);
    }

    /// Those that a frame of this unqualified name and these parameters may be of.
    [[nodiscard]] std::vector<const Listing*> candidates(std::string_view function,
                                                         const ValueType* const* parameters) const;

    /// The unqualified name that a function had before a patch renamed it, else its own.
    [[nodiscard]] std::string_view former_name(std::string_view function) const noexcept;

    /// States may refer to it, though it has no name.
    Scheduler& scheduler;

private:
    void index(const Listing& listing);

    std::deque<Listing> listings_;
    std::unordered_map<std::string_view, const Listing*> by_name_;
    std::unordered_multimap<std::string_view, const Listing*> by_function_;
    std::unordered_set<std::uintptr_t> addresses_;
    /// By signature, since each module has its own tag for a type.
    std::unordered_multimap<std::string_view, ListedType> types_;
};

/// Whether two frames are of one function. One that `may_have_moved` is known by its file and its
/// signature alone.
bool is_same_function(std::source_location a, std::source_location b,
                      bool may_have_moved = false) noexcept;

} // namespace costate::detail
