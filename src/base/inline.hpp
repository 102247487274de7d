#pragma once

// A wake passes through a dozen small functions, whose calls would cost more than their work. The
// first of these marks them, and the second keeps what is rare out of their way.
#if defined(__GNUC__) && defined(__OPTIMIZE__)
#define COSTATE_INLINE [[gnu::always_inline]] inline
#define COSTATE_RARE [[gnu::noinline]]
#else
#define COSTATE_INLINE inline
#define COSTATE_RARE
#endif
