// clang-format off
#include "kernels/targets.hpp"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sweep/page_kernels.cpp"
#include <hwy/foreach_target.h>
// clang-format on

#include "sweep/lockstep-inl.hpp"
#include "sweep/pool-inl.hpp"
#include "sweep/trackers-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tween::detail::HWY_NAMESPACE {

const PageKernels* targetPageKernels() {
  static constexpr PageKernels kKernels{runLockstep, runPool, lookInLockstep};
  return &kKernels;
}

}  // namespace tween::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tween::detail {

HWY_EXPORT(targetPageKernels);

const PageKernels& pageKernels() { return *HWY_DYNAMIC_DISPATCH(targetPageKernels)(); }

}  // namespace tween::detail
#endif
