# LLVM's package tries out the C compiler.
enable_language(C)
find_package(Clang 19.1 CONFIG QUIET HINTS /usr/lib/llvm-19)
if(NOT TARGET clang-cpp)
    message(FATAL_ERROR
        "costate-graph needs clang 19's library. Install it (clang-19, libclang-19-dev and "
        "llvm-19-dev on Debian), add its folder to CMAKE_PREFIX_PATH, or set COSTATE_BUILD_GRAPH=OFF.")
endif()

# The folder of clang's own headers differs between distributions.
set(clang ${LLVM_TOOLS_BINARY_DIR}/clang++)
execute_process(COMMAND ${clang} -print-resource-dir
    OUTPUT_VARIABLE resources OUTPUT_STRIP_TRAILING_WHITESPACE)
if(NOT EXISTS "${resources}/include/stddef.h")
    message(FATAL_ERROR
        "costate-graph needs clang's own headers, and '${clang} -print-resource-dir' does not lead "
        "to them. Install clang 19 itself (clang-19 on Debian), or set COSTATE_BUILD_GRAPH=OFF.")
endif()

file(GLOB reader CONFIGURE_DEPENDS reader/*.cpp)
file(GLOB rest CONFIGURE_DEPENDS *.cpp model/*.cpp output/*.cpp ${PROJECT_SOURCE_DIR}/src/diagram/*.cpp)
add_executable(costate-graph ${reader} ${rest})
target_include_directories(costate-graph PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_include_directories(costate-graph SYSTEM PRIVATE ${CLANG_INCLUDE_DIRS} ${LLVM_INCLUDE_DIRS})
target_compile_features(costate-graph PRIVATE cxx_std_20)
target_compile_definitions(costate-graph PRIVATE
    COSTATE_VERSION="${PROJECT_VERSION}"
    COSTATE_CLANG_RESOURCES="${resources}")
target_link_libraries(costate-graph PRIVATE clang-cpp LLVM)
costate_warnings(costate-graph)
# Under AddressSanitizer, LLVM's headers poison memory that its library was built to use.
target_compile_options(costate-graph PRIVATE -fno-sanitize=address)
target_link_options(costate-graph PRIVATE -fno-sanitize=address)

# Clang's headers take long to compile, so only reader/ includes them, and it is one unit.
set_target_properties(costate-graph PROPERTIES
    UNITY_BUILD ON UNITY_BUILD_MODE GROUP INSTALL_RPATH_USE_LINK_PATH ON)
set_source_files_properties(${reader} PROPERTIES UNITY_GROUP reader)
set_source_files_properties(${rest} PROPERTIES UNITY_GROUP rest)

# The compiler whose precompiled headers this library can read, for the tests.
set_target_properties(costate-graph PROPERTIES COSTATE_CLANG ${clang})
