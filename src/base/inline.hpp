#pragma once

// Waking a machine passes through a dozen small functions, whose calls would cost more than their
// work. COSTATE_INLINE forces them inline, and COSTATE_RARE keeps rarely used code out of them.
#if defined(__GNUC__) && defined(__OPTIMIZE__)
#define COSTATE_INLINE [[gnu::always_inline]] inline
#define COSTATE_RARE [[gnu::noinline]]
#else
#define COSTATE_INLINE inline
#define COSTATE_RARE
#endif

// All that is on the stack beyond a `Runner` counts as a state's own, so a function that has one
// must not share a stack frame with its caller.
#define COSTATE_HOLDS_RUNNER COSTATE_RARE
