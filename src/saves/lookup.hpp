#pragma once

#include <optional>

namespace costate::detail {

/// A copy of what the map has for the key, if anything.
template <class Map>
std::optional<typename Map::mapped_type> look_up(const Map& map,
                                                 const typename Map::key_type& key) {
    const auto found = map.find(key);
    return found == map.end() ? std::nullopt : std::optional{found->second};
}

} // namespace costate::detail
