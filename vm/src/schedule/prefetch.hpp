#pragma once

#include <hwy/base.h>
#include <hwy/cache_control.h>

namespace tween::detail {

HWY_INLINE void prefetch(const void* address) {
  hwy::Prefetch(static_cast<const char*>(address));
#if defined(__GNUC__) && !defined(__clang__)
  // GCC takes a function that only prefetches to have no effect, and drops the calls of it.
  asm volatile("");
#endif
}

}  // namespace tween::detail
