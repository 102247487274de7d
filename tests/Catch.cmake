# costate_catch: Catch2 2 or 3, with a `main`.

add_library(costate_catch INTERFACE)
target_include_directories(costate_catch INTERFACE ${CMAKE_CURRENT_LIST_DIR})
target_compile_definitions(costate_catch INTERFACE COSTATE_CATCH_VERSION=${Catch2_VERSION_MAJOR})
target_compile_features(costate_catch INTERFACE cxx_std_20)
target_link_libraries(costate_catch INTERFACE Catch2::Catch2)

# The runner of Catch2 2 takes long to compile, and some packages have it ready. Theirs suits only
# if it was built as C++17 or later, with this standard library.
if(Catch2_VERSION_MAJOR EQUAL 2 AND TARGET Catch2::Catch2WithMain)
    include(CheckCXXSourceCompiles)
    set(CMAKE_REQUIRED_LIBRARIES Catch2::Catch2WithMain)
    check_cxx_source_compiles([[
        #include <string>
        #include <string_view>
        namespace Catch {
        template <class T, class = void>
        struct StringMaker {
            static std::string convert(T);
        };
        }
        std::string text = Catch::StringMaker<std::string_view>::convert("");
    ]] COSTATE_CATCH_RUNNER_SUITS)
    unset(CMAKE_REQUIRED_LIBRARIES)
endif()

add_library(costate_catch_main STATIC EXCLUDE_FROM_ALL support/catch_main.cpp)
target_include_directories(costate_catch_main PRIVATE ${CMAKE_CURRENT_LIST_DIR})
target_compile_definitions(costate_catch_main PRIVATE COSTATE_CATCH_VERSION=${Catch2_VERSION_MAJOR})
target_compile_features(costate_catch_main PRIVATE cxx_std_20)
target_link_libraries(costate_catch_main PRIVATE Catch2::Catch2)
if(NOT MSVC)
    # Optimising the runner would triple the time it takes to build, and test nothing of ours.
    target_compile_options(costate_catch_main PRIVATE -O0 -g0)
endif()

if(COSTATE_CATCH_RUNNER_SUITS)
    target_link_libraries(costate_catch INTERFACE Catch2::Catch2WithMain)
else()
    target_link_libraries(costate_catch INTERFACE costate_catch_main)
endif()
