#pragma once

// Comes before any of Highway's headers in a file that is compiled for several targets. Vectors of no fixed size cannot
// be members of a struct, and 32-bit Arm's have no doubles; those CPUs use NEON and plain code.
#if defined(__arm__) || defined(_M_ARM)
#define TWEEN_NARROW_NEON (0xFLL << 26)  // Every kind of NEON: not all versions of Highway have names for them.
#else
#define TWEEN_NARROW_NEON 0
#endif
// The kinds of AVX-512 that later versions of Highway add have no instruction that the kernels use.
#define TWEEN_LATER_AVX3 (HWY_AVX3_DL - 1)
// Kernels with sanitizers are slow to compile, so on x86 those builds keep just AVX2 and plain code.
#ifdef TWEEN_FEW_TARGETS
#define TWEEN_SPARE_TARGETS (HWY_SSSE3 | HWY_SSE4 | HWY_AVX3 | HWY_AVX3_DL)
#else
#define TWEEN_SPARE_TARGETS 0
#endif
#ifndef HWY_DISABLED_TARGETS
#define HWY_DISABLED_TARGETS                                                                          \
  (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV | TWEEN_NARROW_NEON | TWEEN_LATER_AVX3 | \
   TWEEN_SPARE_TARGETS)
#endif
