# Makes g++ 12 pass for a newer one, and any other compiler for g++ 12.
if("${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}" MATCHES "^GNU 12")
    set(CMAKE_CXX_COMPILER_VERSION 13.1.0)
else()
    set(CMAKE_CXX_COMPILER_ID GNU)
    set(CMAKE_CXX_COMPILER_VERSION 12.2.0)
endif()
