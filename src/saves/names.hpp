#pragma once

#include "saves/lookup.hpp"

#include <costate/saves.hpp>

#include <cstddef>
#include <deque>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>

namespace costate::detail {

struct Named {
    std::string key;
    const ValueType* type;
    void* address;
    /// It is of a member that had gone by the time of the save.
    bool is_gone = false;
};

/// What is in a `Names`.
class NameTable {
public:
    void add(std::string_view key, const ValueType& type, void* address, bool is_gone = false);

    /// Each gives null if there is none.
    [[nodiscard]] const Named* find(TypeKey type, std::string_view key) const noexcept {
        return look_up(by_key_, {type, key}).value_or(nullptr);
    }
    [[nodiscard]] const Named* find(TypeKey type, const volatile void* address) const noexcept {
        return look_up(by_address_, {type, const_cast<const void*>(address)}).value_or(nullptr);
    }

    /// In the order in which they were added.
    [[nodiscard]] const std::deque<Named>& all() const noexcept { return all_; }

    /// Goes after "Add it" in an error.
    [[nodiscard]] std::string_view how_to_add() const noexcept {
        return are_fields ? "to fields" : "with names.add";
    }

    /// They come from the game's `fields`.
    bool are_fields = false;

private:
    /// Objects of different types seldom share a key or an address, and then only a few do.
    struct Hash {
        template <class T>
        std::size_t operator()(const std::pair<TypeKey, T>& key) const noexcept {
            return std::hash<T>{}(key.second);
        }
    };

    std::deque<Named> all_;
    std::unordered_map<std::pair<TypeKey, std::string_view>, const Named*, Hash> by_key_;
    std::unordered_map<std::pair<TypeKey, const void*>, const Named*, Hash> by_address_;
};

/// The table of a `Names`, which is empty if that has been moved from.
const NameTable& table_of(const Names& names) noexcept;

/// A type's name as the compiler gives it, for an error.
std::string type_name(TypeKey type);

} // namespace costate::detail
