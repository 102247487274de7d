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
};

/// What is in a `Names`.
class NameTable {
public:
    void add(std::string_view key, const ValueType& type, void* address);

    /// Each gives null if there is none.
    [[nodiscard]] const Named* find(TypeId type, std::string_view key) const noexcept {
        return look_up(by_key_, {type, key}).value_or(nullptr);
    }
    [[nodiscard]] const Named* find(TypeId type, const volatile void* address) const noexcept {
        return look_up(by_address_, {type, const_cast<const void*>(address)}).value_or(nullptr);
    }

    /// In the order in which they were added.
    [[nodiscard]] const std::deque<Named>& all() const noexcept { return all_; }

private:
    /// Objects of different types seldom share a key or an address, and then only a few do.
    struct Hash {
        template <class T>
        std::size_t operator()(const std::pair<TypeId, T>& key) const noexcept {
            return std::hash<T>{}(key.second);
        }
    };

    std::deque<Named> all_;
    std::unordered_map<std::pair<TypeId, std::string_view>, const Named*, Hash> by_key_;
    std::unordered_map<std::pair<TypeId, const void*>, const Named*, Hash> by_address_;
};

/// The table of a `Names`, which is empty if that has been moved from.
const NameTable& table_of(const Names& names) noexcept;

/// A type's name as the compiler gives it, for an error.
std::string type_name(TypeId type);

} // namespace costate::detail
