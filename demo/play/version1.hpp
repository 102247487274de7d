#pragma once

// Opens the saves of costate-demo 1.1. Each is a line such as
// `costate-demo save 1 garden 5f1c09aa37b2e4d0`, which ends in the 64-bit FNV-1a checksum of the
// rest, and then JSON: the library's document in `machines`, the scene's `data`, and `held`.

#include "common/scene.hpp"
#include "play/saved_types.hpp"

#include <string_view>
#include <vector>

namespace demo::version1 {

/// Whether the text starts as one does.
bool is_save(std::string_view text);

/// Its JSON, with the scene's name as `scene`. Throws a `SaveError` unless the text is whole.
Json unseal(std::string_view text);

/// Loads that into its scene, which has not started. Throws if anything is missing from it.
std::vector<SaveProblem> load(Saves& saves, Scene& scene, const Json& file);

} // namespace demo::version1
