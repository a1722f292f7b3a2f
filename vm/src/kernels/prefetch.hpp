#pragma once

#include <hwy/base.h>
#include <hwy/cache_control.h>

// Hints to the cache, for the agenda and the sweep. They change no result.

namespace tween::detail {

HWY_INLINE void prefetch(const void* address) {
  hwy::Prefetch(static_cast<const char*>(address));
#ifdef __GNUC__
  // GCC takes a function that only prefetches to have no effect, and drops the calls of it.
  asm volatile("");
#endif
}

/// As far as the second level of the cache, which can have several times as many requests under way as the first.
HWY_INLINE void prefetchFar(const void* address) {
#ifdef __GNUC__
  __builtin_prefetch(address, 0, 2);
  asm volatile("");
#else
  prefetch(address);
#endif
}

}  // namespace tween::detail
