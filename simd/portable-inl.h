// The few vector operations that differ between targets or between Highway's versions.
#if defined(SOFTSHADE_SIMD_PORTABLE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SOFTSHADE_SIMD_PORTABLE_INL_H
#undef SOFTSHADE_SIMD_PORTABLE_INL_H
#else
#define SOFTSHADE_SIMD_PORTABLE_INL_H
#endif

#include <hwy/highway.h>

#include "../shader/ir/scalar.h"

#undef SOFTSHADE_X86_VECTORS
#undef SOFTSHADE_NATIVE_ROUNDING
#define SOFTSHADE_X86_VECTORS (HWY_ARCH_X86 && HWY_TARGET != HWY_SCALAR && HWY_TARGET != HWY_EMU128)
// Highway's emulations lose the sign of zero.
#define SOFTSHADE_NATIVE_ROUNDING \
  ((HWY_ARCH_X86 && HWY_TARGET <= HWY_SSE4) || (HWY_ARCH_ARM_A64 && HWY_TARGET <= HWY_NEON))

HWY_BEFORE_NAMESPACE();
namespace softshade::simd::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::ScalableTag<float>;
using Words = hn::ScalableTag<uint32_t>;
using Ints = hn::ScalableTag<int32_t>;
using FloatVector = hn::Vec<Floats>;
using WordVector = hn::Vec<Words>;
using MaskVector = hn::Mask<Words>;

inline constexpr int kLanes = static_cast<int>(hn::MaxLanes(Words()));

namespace portable {

SOFTSHADE_INLINE hn::Vec<Ints> Signed(WordVector x) { return hn::BitCast(Ints(), x); }

SOFTSHADE_INLINE FloatVector Lesser(FloatVector a, FloatVector b) {
  return SOFTSHADE_X86_VECTORS ? hn::Min(a, b) : hn::IfThenElse(hn::Lt(a, b), a, b);
}

SOFTSHADE_INLINE FloatVector Greater(FloatVector a, FloatVector b) {
  return SOFTSHADE_X86_VECTORS ? hn::Max(a, b) : hn::IfThenElse(hn::Gt(a, b), a, b);
}

// For `x` that an int32 can hold. Highway 1.0 has only a conversion that also checks for overflow.
SOFTSHADE_INLINE WordVector Truncate(FloatVector x) {
#if SOFTSHADE_X86_VECTORS && HWY_TARGET <= HWY_AVX3
  return {_mm512_cvttps_epi32(x.raw)};
#elif HWY_TARGET == HWY_AVX2
  return {_mm256_cvttps_epi32(x.raw)};
#else
  return hn::BitCast(Words(), hn::ConvertTo(Ints(), x));
#endif
}

#if HWY_TARGET == HWY_SCALAR

SOFTSHADE_INLINE WordVector MulHalves(WordVector a, WordVector b) {
  return hn::Set(Words(), ((a.raw * b.raw) & 0xffffU) | ((a.raw >> 16) * (b.raw >> 16)) << 16);
}
SOFTSHADE_INLINE WordVector MulHighHalves(WordVector a, WordVector b) {
  return hn::Set(Words(), ((a.raw & 0xffffU) * (b.raw & 0xffffU)) >> 16 |
                              (((a.raw >> 16) * (b.raw >> 16)) & 0xffff0000U));
}
SOFTSHADE_INLINE WordVector HighBytes(WordVector x) {
  return hn::Set(Words(), (x.raw >> 8) & 0x00ff00ffU);
}
SOFTSHADE_INLINE WordVector Evens(WordVector first, WordVector /*second*/) { return first; }
SOFTSHADE_INLINE WordVector Odds(WordVector /*first*/, WordVector second) { return second; }

#else

using Halves = hn::Repartition<uint16_t, Words>;

// These three treat each word as two 16-bit numbers.
SOFTSHADE_INLINE WordVector MulHalves(WordVector a, WordVector b) {
  return hn::BitCast(Words(), hn::Mul(hn::BitCast(Halves(), a), hn::BitCast(Halves(), b)));
}
SOFTSHADE_INLINE WordVector MulHighHalves(WordVector a, WordVector b) {
  return hn::BitCast(Words(), hn::MulHigh(hn::BitCast(Halves(), a), hn::BitCast(Halves(), b)));
}
SOFTSHADE_INLINE WordVector HighBytes(WordVector x) {
  return hn::BitCast(Words(), hn::ShiftRight<8>(hn::BitCast(Halves(), x)));
}

// Every other word of two vectors.
SOFTSHADE_INLINE WordVector Evens(WordVector first, WordVector second) {
  return hn::ConcatEven(Words(), second, first);
}
SOFTSHADE_INLINE WordVector Odds(WordVector first, WordVector second) {
  return hn::ConcatOdd(Words(), second, first);
}

#endif

}  // namespace portable
}  // namespace softshade::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
