#pragma once

// The states and types that a game has listed.

#include "saves/lookup.hpp"

#include <costate/detail/listing.hpp>

#include <deque>
#include <optional>
#include <source_location>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace costate::detail {

struct Listing : ListedFunction {
    /// As saves have it.
    std::string name;
    /// Its function's own, unqualified.
    std::string function;
    /// That of its frames, once one has been made to find out.
    mutable std::optional<std::source_location> source;
};

class Catalogue {
public:
    /// An empty `name` stands for the function's qualified name.
    void add(std::string_view name, const ListedFunction& function);
    void add(const ListedType& type) { types_.emplace(type.id, type); }

    /// Each gives null if there is none.
    [[nodiscard]] const Listing* find_state(std::string_view name) const noexcept {
        return look_up(by_name_, name).value_or(nullptr);
    }
    [[nodiscard]] const ListedType* find_type(TypeId type) const noexcept;

    /// Those that a frame of this unqualified name and these parameters may be of.
    [[nodiscard]] std::vector<const Listing*> candidates(std::string_view function,
                                                         const ValueType* const* parameters) const;

    /// The unqualified name that a function had before a patch renamed it, else its own.
    [[nodiscard]] std::string_view former_name(std::string_view function) const noexcept;

private:
    std::deque<Listing> listings_;
    std::unordered_map<std::string_view, const Listing*> by_name_;
    std::unordered_multimap<std::string_view, const Listing*> by_function_;
    std::unordered_map<TypeId, ListedType> types_;
};

/// Whether two frames are of one function.
bool is_same_function(std::source_location a, std::source_location b) noexcept;

} // namespace costate::detail
