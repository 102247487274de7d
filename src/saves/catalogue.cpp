#include "saves/catalogue.hpp"

#include "base/errors.hpp"
#include "machine/qualified_names.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace costate::detail {
namespace {

std::string_view unqualified(std::string_view name) noexcept {
    return name.substr(name.rfind(':') + 1);
}

bool has_parameters(const Listing& listing, const ValueType* const* parameters) noexcept {
    for (const Parameter& parameter : listing.parameters) {
        if (!*parameters || (*parameters)->id != parameter.type->id)
            return false;
        ++parameters;
    }
    return !*parameters;
}

} // namespace

void Catalogue::add(std::string_view name, const ListedFunction& function, Listed as) {
    const std::string qualified = qualified_name(template_argument(function.signature));
    if (name.empty())
        name = qualified;
    if (const Listing* listed = find_state(name)) {
        if (listed->call == function.call || as == Listed::if_missing)
            return;
        refuse(fmt::format("two states are listed as '{}', as happens with overloads and "
                           "templates. Give each a name of its own, as in "
                           "saves.state<burn<2>>(\"burn2\")",
                           name));
    }
    index(listings_.emplace_back(Listing{function,
                                         std::string{name},
                                         std::string{unqualified(qualified)},
                                         {},
                                         as != Listed::for_good}));
}

void Catalogue::remove_live_states() {
    by_name_.clear();
    by_function_.clear();
    addresses_.clear();
    std::erase_if(listings_, [](const Listing& listing) { return listing.is_live; });
    for (const Listing& listing : listings_)
        index(listing);
}

void Catalogue::index(const Listing& listing) {
    by_name_.emplace(listing.name, &listing);
    by_function_.emplace(listing.function, &listing);
    addresses_.insert(listing.address);
}

void Catalogue::add(const ListedType& type) {
    if (!find_type(type.id))
        types_.emplace(type.id.tag->signature(), type);
}

const ListedType* Catalogue::find_type(TypeKey type) const noexcept {
    const auto [begin, end] = types_.equal_range(type.tag->signature());
    const auto found =
        std::find_if(begin, end, [type](const auto& each) { return each.second.id == type; });
    return found == end ? nullptr : &found->second;
}

std::vector<const Listing*> Catalogue::candidates(std::string_view function,
                                                  const ValueType* const* parameters) const {
    std::vector<const Listing*> found;
    for (const Listing& listing : listings_) {
        if (listing.function == function && has_parameters(listing, parameters))
            found.push_back(&listing);
    }
    return found;
}

std::string_view Catalogue::former_name(std::string_view function) const noexcept {
    const auto [begin, end] = by_function_.equal_range(function);
    const auto renamed = std::find_if(
        begin, end, [&](const auto& each) { return unqualified(each.second->name) != function; });
    return renamed == end ? function : unqualified(renamed->second->name);
}

bool is_same_function(std::source_location a, std::source_location b,
                      bool may_have_moved) noexcept {
    const auto same = [](const char* x, const char* y) {
        return x == y || std::string_view{x} == y;
    };
    return (may_have_moved || (a.line() == b.line() && a.column() == b.column())) &&
           same(a.function_name(), b.function_name()) && same(a.file_name(), b.file_name());
}

} // namespace costate::detail
