# For the toolchains of `./dev matrix` that cannot link the system's libraries: lends them the
# system's fmt, Catch2 2, nlohmann_json, cxxopts and utfcpp as header-only libraries. The headers
# are linked into a folder of their own, to keep the rest of /usr/include out of sight.

include_guard(GLOBAL)

set(borrowed ${CMAKE_BINARY_DIR}/borrowed)
file(MAKE_DIRECTORY ${borrowed})
foreach(library fmt catch2 nlohmann cxxopts.hpp utf8cpp)
    file(CREATE_LINK /usr/include/${library} ${borrowed}/${library} SYMBOLIC)
endforeach()

add_library(fmt::fmt INTERFACE IMPORTED)
target_include_directories(fmt::fmt INTERFACE ${borrowed})
target_compile_definitions(fmt::fmt INTERFACE FMT_HEADER_ONLY)

add_library(Catch2::Catch2 INTERFACE IMPORTED)
target_include_directories(Catch2::Catch2 INTERFACE ${borrowed})
set(Catch2_VERSION_MAJOR 2)

add_library(nlohmann_json::nlohmann_json INTERFACE IMPORTED)
target_include_directories(nlohmann_json::nlohmann_json INTERFACE ${borrowed})

add_library(cxxopts::cxxopts INTERFACE IMPORTED)
target_include_directories(cxxopts::cxxopts INTERFACE ${borrowed})

set(COSTATE_UTFCPP_DIR ${borrowed}/utf8cpp)
