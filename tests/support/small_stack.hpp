#pragma once

#include "support/catch.hpp"

#include <cstddef>

#if __has_include(<pthread.h>) && __has_include(<sys/resource.h>) && !defined(__EMSCRIPTEN__)
#define COSTATE_TEST_SMALL_STACKS
#include <pthread.h>
#endif

#ifdef __has_feature
#if __has_feature(address_sanitizer)
#define COSTATE_TEST_UNDER_ASAN
#endif
#endif

#if defined(COSTATE_TEST_UNDER_ASAN) || defined(__SANITIZE_ADDRESS__)
inline constexpr bool under_address_sanitizer = true;
#else
inline constexpr bool under_address_sanitizer = false;
#endif

/// Enough for the 64 ends that may nest.
inline constexpr std::size_t tight_stack_kibibytes = under_address_sanitizer ? 1024 : 256;

/// Runs `action` on a stack of that size, where the platform can make one.
template <class Action>
void on_small_stack(Action action, [[maybe_unused]] std::size_t kibibytes = 512) {
#ifdef COSTATE_TEST_SMALL_STACKS
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    REQUIRE(pthread_attr_setstacksize(&attributes, kibibytes * 1024) == 0);
    const auto run = [](void* erased) -> void* {
        (*static_cast<Action*>(erased))();
        return nullptr;
    };
    pthread_t thread;
    REQUIRE(pthread_create(&thread, &attributes, run, &action) == 0);
    pthread_join(thread, nullptr);
    pthread_attr_destroy(&attributes);
#else
    action();
#endif
}
