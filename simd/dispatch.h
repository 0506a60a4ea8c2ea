// Highway's own dispatch has one choice for the whole process. Ours is an argument, so that
// engines for different targets can run side by side.
#pragma once

#include <hwy/highway.h>

#include <bit>

// The version of `function`, which HWY_EXPORT has listed, for `target`.
#if HWY_IDE || ((HWY_TARGETS & (HWY_TARGETS - 1)) == 0)
#define SOFTSHADE_DISPATCH(target, function) ((void)(target), HWY_STATIC_DISPATCH(function))
#else
#define SOFTSHADE_DISPATCH(target, function) \
  HWY_DISPATCH_TABLE(function)               \
  [std::countr_zero(                         \
      static_cast<uint64_t>(HWY_CHOSEN_TARGET_SHIFT(target) | HWY_CHOSEN_TARGET_MASK_SCALAR))]
#endif
