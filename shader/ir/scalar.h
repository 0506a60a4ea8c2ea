// What each lane op gives, for every input. `ref`, constant folding and the per-frame part of a
// kernel all run these. Kernels include this file, so it includes next to nothing.
#pragma once

#include <cstdint>

#define SOFTSHADE_INLINE inline __attribute__((always_inline))

namespace softshade::scalar {

using F = float;
using I = uint32_t;
using M = bool;

// Values as tables and registers hold them.
SOFTSHADE_INLINE uint32_t Word(F x) { return __builtin_bit_cast(uint32_t, x); }
SOFTSHADE_INLINE uint32_t Word(I x) { return x; }
SOFTSHADE_INLINE uint32_t Word(M x) { return x ? ~0U : 0U; }
template <class T>
SOFTSHADE_INLINE T FromWord(uint32_t word) {
  if constexpr (sizeof(T) == sizeof word) {
    return __builtin_bit_cast(T, word);
  } else {
    return word != 0;
  }
}

SOFTSHADE_INLINE I Bits(F x) { return Word(x); }
SOFTSHADE_INLINE F FromBits(I x) { return FromWord<F>(x); }
SOFTSHADE_INLINE F Select(M c, F a, F b) { return c ? a : b; }
SOFTSHADE_INLINE I Select(M c, I a, I b) { return c ? a : b; }
SOFTSHADE_INLINE M Select(M c, M a, M b) { return c ? a : b; }
SOFTSHADE_INLINE M And(M a, M b) { return (Word(a) & Word(b)) != 0; }
SOFTSHADE_INLINE M Or(M a, M b) { return (Word(a) | Word(b)) != 0; }
SOFTSHADE_INLINE M Not(M a) { return !a; }

// IEEE 754 binary32, rounded to nearest, with denormals. Comparisons with NaN are false.
SOFTSHADE_INLINE F Add(F a, F b) { return a + b; }
SOFTSHADE_INLINE F Sub(F a, F b) { return a - b; }
SOFTSHADE_INLINE F Mul(F a, F b) { return a * b; }
SOFTSHADE_INLINE F Div(F a, F b) { return a / b; }
SOFTSHADE_INLINE F Neg(F x) { return -x; }
SOFTSHADE_INLINE F Abs(F x) { return __builtin_fabsf(x); }
SOFTSHADE_INLINE F Sqrt(F x) { return __builtin_sqrtf(x); }
SOFTSHADE_INLINE M Less(F a, F b) { return a < b; }
SOFTSHADE_INLINE M AtMost(F a, F b) { return a <= b; }
SOFTSHADE_INLINE M Equal(F a, F b) { return a == b; }

// These two give `b` for a tie of zeros and if either operand is NaN.
SOFTSHADE_INLINE F Lesser(F a, F b) { return a < b ? a : b; }
SOFTSHADE_INLINE F Greater(F a, F b) { return a > b ? a : b; }

// Sums wrap. Division rounds towards zero, and by zero gives zero. Shifts use five bits of `b`.
SOFTSHADE_INLINE I IAdd(I a, I b) { return a + b; }
SOFTSHADE_INLINE I ISub(I a, I b) { return a - b; }
SOFTSHADE_INLINE I IMul(I a, I b) { return a * b; }
SOFTSHADE_INLINE I UDiv(I a, I b) { return b == 0 ? 0 : a / b; }
SOFTSHADE_INLINE I BitAnd(I a, I b) { return a & b; }
SOFTSHADE_INLINE I BitOr(I a, I b) { return a | b; }
SOFTSHADE_INLINE I BitXor(I a, I b) { return a ^ b; }
SOFTSHADE_INLINE I Shl(I a, I b) { return a << (b & 31); }
SOFTSHADE_INLINE I Shr(I a, I b) { return a >> (b & 31); }
SOFTSHADE_INLINE I Sar(I a, I b) { return static_cast<I>(static_cast<int32_t>(a) >> (b & 31)); }
SOFTSHADE_INLINE M ILess(I a, I b) { return static_cast<int32_t>(a) < static_cast<int32_t>(b); }
SOFTSHADE_INLINE M ULess(I a, I b) { return a < b; }
SOFTSHADE_INLINE M IEqual(I a, I b) { return a == b; }

SOFTSHADE_INLINE F FromInt(I x) { return static_cast<F>(static_cast<int32_t>(x)); }
// For `x` that an int32 can hold.
SOFTSHADE_INLINE I Truncate(F x) { return static_cast<I>(static_cast<int32_t>(x)); }

#include "rounding-inl.h"
// Then what is built on the above.
#include "maths-inl.h"

}  // namespace softshade::scalar
