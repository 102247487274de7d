#pragma once

// The target costate::saves defines these macros, to say how it was built. A `json` of another
// version or with other settings is another type, so a mixed program would fail to link, or crash.

#include <nlohmann/json.hpp>

#include <string_view>

#ifdef COSTATE_DETAIL_JSON_VERSION
#if COSTATE_DETAIL_JSON_VERSION != NLOHMANN_JSON_VERSION_MAJOR * 10000 +                           \
                                       NLOHMANN_JSON_VERSION_MINOR * 100 +                         \
                                       NLOHMANN_JSON_VERSION_PATCH
#error "costate::saves was built with another version of nlohmann_json: build costate with yours"
#endif
#endif

#if defined(COSTATE_DETAIL_JSON_CHECK) && defined(NLOHMANN_JSON_NAMESPACE)
#define COSTATE_DETAIL_QUOTE(words) #words
#define COSTATE_DETAIL_TEXT_OF(macro) COSTATE_DETAIL_QUOTE(macro)

namespace costate::detail {

/// nlohmann_json undefines some settings, but each leaves a tag in the name of its namespace.
/// `built_with` is the text of our macro for the setting, which is its name if it is not defined.
constexpr bool json_agrees(std::string_view tag, std::string_view built_with) noexcept {
    constexpr std::string_view name = COSTATE_DETAIL_TEXT_OF(NLOHMANN_JSON_NAMESPACE);
    const bool was_on = built_with != "0" && !built_with.starts_with("COSTATE_");
    return was_on == (name.find(tag) != std::string_view::npos);
}

#define COSTATE_DETAIL_CHECK_JSON(tag, setting)                                                    \
    static_assert(json_agrees(tag, COSTATE_DETAIL_TEXT_OF(COSTATE_DETAIL_##setting)),              \
                  "costate: costate::saves was built with another value of " #setting              \
                  ". Give both the same, in CMAKE_CXX_FLAGS or on nlohmann_json's own target")

COSTATE_DETAIL_CHECK_JSON("_diag", JSON_DIAGNOSTICS);
COSTATE_DETAIL_CHECK_JSON("_ldvcmp", JSON_USE_LEGACY_DISCARDED_VALUE_COMPARISON);
#if NLOHMANN_JSON_VERSION_MAJOR > 3 || NLOHMANN_JSON_VERSION_MINOR >= 12
COSTATE_DETAIL_CHECK_JSON("_dp", JSON_DIAGNOSTIC_POSITIONS);
#endif

} // namespace costate::detail

#undef COSTATE_DETAIL_CHECK_JSON
#undef COSTATE_DETAIL_TEXT_OF
#undef COSTATE_DETAIL_QUOTE
#endif
