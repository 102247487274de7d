#include "saves/names.hpp"

#include "base/errors.hpp"
#include "base/immortal.hpp"
#include "machine/qualified_names.hpp"

#include <fmt/format.h>

namespace costate {
namespace detail {

void NameTable::add(std::string_view key, const ValueType& type, void* address, bool is_gone) {
    const Named* same_key = find(type.id, key);
    const Named* same_object = find(type.id, address);
    if (same_key && same_key == same_object)
        return;
    if (are_fields && (same_key || same_object)) {
        refuse(
            fmt::format("fields gave both '{}' and '{}' for one object, or for two in one place. "
                        "List each member once, under a key of its own",
                        (same_key ? same_key : same_object)->key, key));
    }
    if (same_key) {
        refuse(fmt::format("Names::add was given the key '{}' for two objects of type {}. Give "
                           "each a key of its own",
                           key, type_name(type.id)));
    }
    if (same_object) {
        refuse(fmt::format("Names::add was given one {} as both '{}' and '{}'. Name it once",
                           type_name(type.id), same_object->key, key));
    }
    const Named& named = all_.emplace_back(Named{std::string{key}, &type, address, is_gone});
    by_key_.emplace(std::pair{type.id, std::string_view{named.key}}, &named);
    by_address_.emplace(std::pair{type.id, address}, &named);
}

const NameTable& table_of(const Names& names) noexcept {
    const NameTable* table = Access::target(names);
    return table ? *table : immortal<NameTable>();
}

std::string type_name(TypeKey type) {
    return std::string{template_argument(type.tag->signature())};
}

} // namespace detail

Names::Names() = default;
Names::Names(Names&&) noexcept = default;
Names& Names::operator=(Names&&) noexcept = default;
Names::~Names() = default;

void Names::add_object(std::string_view key, const detail::ValueType& type, void* address) {
    if (!table_)
        table_ = std::make_unique<detail::NameTable>();
    table_->add(key, type, address);
}

} // namespace costate
