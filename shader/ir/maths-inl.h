// The ops that are built from other ops, written once. This file is included inside a namespace
// that has defined F, I, M and the primitives: in scalar.h for one value, and in simd/lanes-inl.h
// for vectors. docs/pixels.md gives the error bounds, and tests/shader/maths_test.cc holds them.
//
// The polynomials are minimax fits, evaluated in pairs so that their steps overlap.

// If one operand is NaN the result is the other, as on GPUs. A tie of zeros gives `b`.
SOFTSHADE_INLINE F Min(F a, F b) { return Select(b == b, Lesser(a, b), a); }
SOFTSHADE_INLINE F Max(F a, F b) { return Select(b == b, Greater(a, b), a); }

// CPUs disagree on the bits of a NaN, so one is made canonical before its bits can be seen.
SOFTSHADE_INLINE F Canonical(F x) { return Select(x == x, x, FromBits(I(0x7fc00000U))); }

// Rounds towards zero and saturates. NaN gives 0.
SOFTSHADE_INLINE I ToInt(F x) {
  const F held = Lesser(Greater(Select(x == x, x, F(0.0f)), F(-2147483648.0f)), F(2147483520.0f));
  return Select(2147483648.0f <= x, I(0x7fffffffU), Truncate(held));
}

// The same, except that a negative number converts as an int does.
SOFTSHADE_INLINE I ToUint(F x) {
  return Select(2147483648.0f <= x, ToInt(x - 2147483648.0f) + 0x80000000U, ToInt(x));
}

// Both halves are exact, so the sum rounds once.
SOFTSHADE_INLINE F FromUint(I x) { return FromInt(Shr(x, 16U)) * 65536.0f + FromInt(x & 0xffffU); }

SOFTSHADE_INLINE I UDiv(I a, I b);

SOFTSHADE_INLINE I IDiv(I a, I b) {
  const I a_sign = Sar(a, 31U);
  const I b_sign = Sar(b, 31U);
  const I sign = a_sign ^ b_sign;
  return (UDiv((a ^ a_sign) - a_sign, (b ^ b_sign) - b_sign) ^ sign) - sign;
}

// Adding this rounds a small number to a whole one, and leaves that in the low bits.
inline constexpr float kRounder = 12582912.0f;

// sin(x - turns * pi), negated where `odd` has its lowest bit set.
SOFTSHADE_INLINE F ReducedSin(F x, F turns, I odd) {
  // Pi in three parts, of which the first two are short enough to multiply exactly.
  const F r = x - turns * 3.140625f - turns * 9.67502593994140625e-4f - turns * 1.50995799e-7f;
  const F s = r * r;
  const F y = r + r * s *
                      ((-0.166666567f + s * 0.00833301712f) +
                       s * s * (-0.000198066147f + s * 2.60005481e-06f));
  return FromBits(Bits(Lesser(F(1.0f), Greater(F(-1.0f), y))) ^ Shl(odd, 31U));
}

// Never outside -1..1. Infinity gives NaN.
SOFTSHADE_INLINE F Sin(F x) {
  const F shifted = x * 0.318309886f + kRounder;
  return ReducedSin(x, shifted - kRounder, Bits(shifted));
}

SOFTSHADE_INLINE F Cos(F x) {
  const F shifted = x * 0.318309886f + 0.5f + kRounder;
  return ReducedSin(x, shifted - kRounder - 0.5f, Bits(shifted));
}

// Exact for whole numbers. Gives 0 below -126.5, and infinity from 128.
SOFTSHADE_INLINE F Exp2(F x) {
  const F held = Lesser(F(128.25f), Greater(F(-127.0f), x));
  const F shifted = held + kRounder;
  const F f = held - (shifted - kRounder);
  const F s = f * f;
  const F y = 1.0f + (f * 0.693147004f + s * ((0.240222424f + f * 0.0555073358f) +
                                              s * (0.00967151299f + f * 0.00132647273f)));
  // 2^128 is not a float, so the top of the range doubles `y` instead.
  const M top = 127.0f < held;
  const I exponent = Bits(shifted) + Select(top, I(126U), I(127U));
  return Select(top, y + y, y) * FromBits(Shl(exponent, 23U));
}

// Exact for powers of two. Zero and denormals give -infinity, and a negative number NaN.
SOFTSHADE_INLINE F Log2(F x) {
  // x = m * 2^exponent, with m between the square roots of 1/2 and 2.
  const I exponent = Sar(Bits(x) - 0x3f3504f3U, 23U);
  const F m = FromBits(Bits(x) - Shl(exponent, 23U));
  const F r = (m - 1.0f) / (m + 1.0f);
  const F s = r * r;
  const F y = FromInt(exponent) +
              r * ((2.88539004f + s * 0.961798847f) + s * s * (0.576713681f + s * 0.431753099f));
  const F edge = Select(x < 0.0f, FromBits(I(0x7fc00000U)), FromBits(I(0xff800000U)));
  return Select(x < 1.17549435e-38f, edge, Select(x <= 3.40282347e38f, y, x));
}

// The angle of (x, y), from -pi to pi. Two zeros give 0.
SOFTSHADE_INLINE F Atan(F y, F x) {
  const M steep = Abs(x) < Abs(y);
  const F rise = Abs(Select(steep, x, y));
  const F run = Abs(Select(steep, y, x));
  const F r = rise / Select(run == 0.0f, F(1.0f), run);
  const F s = r * r;
  const F q = s * s;
  const F octant =
      r + r * s *
              (((-0.333324641f + s * 0.199756086f) + q * (-0.140503764f + s * 0.0999545678f)) +
               q * q * ((-0.0606097914f + s * 0.0250354558f) + q * -0.00490985438f));
  const F quadrant = Select(steep, 1.57079637f - octant, octant);
  const F half = Select(x < 0.0f, 3.14159274f - quadrant, quadrant);
  return Select(y < 0.0f, Neg(half), half);
}

// A derivative that would be NaN is 0.
SOFTSHADE_INLINE F Difference(F second, F first) {
  const F difference = second - first;
  return Select(difference == difference, difference, F(0.0f));
}

// Where a texture coordinate falls on an axis of `size` texels, in 256ths of a texel from the
// middle of the first. Repeating gives -128 to size * 256 - 128; the others stay between the
// first texel's middle and the last one's. NaN falls at the low end.
SOFTSHADE_INLINE I TexelPosition(F u, float size, bool linear, bool repeat, bool mirror) {
  if (repeat) u = Greater(u - Floor(u), F(0.0f));
  if (mirror) u = Abs(u - 2.0f * Round(u * 0.5f));
  if (!linear) return Shl(Truncate(Lesser(Greater(u * size, F(0.0f)), F(size - 1.0f))), 8U);
  if (repeat) return Truncate(u * (size * 256.0f) + 128.5f) - 256U;
  return Truncate(
      Lesser(Greater(u * (size * 256.0f) - 127.5f, F(0.0f)), F(size * 256.0f - 256.0f)));
}

// The mip level for a step of (du, dv) texels between pixels: log2 of its length, as a straight
// line between the powers of two of its square.
SOFTSHADE_INLINE F LevelOfDetail(F du, F dv) {
  return FromInt(Bits(du * du + dv * dv) - 0x3f800000U) * 5.96046448e-8f;
}

// The larger of two levels of detail, in 256ths, from 0 to `last`. NaN counts as 0.
SOFTSHADE_INLINE I MipPosition(F a, F b, float last) {
  return Truncate(Lesser(Greater(Greater(a, F(0.0f)), Greater(b, F(0.0f))), F(last)) * 256.0f);
}

// Between float texels, with `weight` from 0 to 255 in 256ths. With no weight, `a` keeps its bits.
SOFTSHADE_INLINE F BlendTexels(F a, F b, I weight) {
  return Select(weight == 0U, a, Canonical(a + (b - a) * (FromInt(weight) * 0.00390625f)));
}

// One term of a mip filter, with `weight` in 65536ths. With no weight even infinity adds nothing.
SOFTSHADE_INLINE F WeighTexel(F texel, I weight) {
  return Select(weight == 0U, F(0.0f), texel * (FromInt(weight) * 1.52587890625e-5f));
}
