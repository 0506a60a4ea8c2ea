// Rounding from additions, for instruction sets that have none. Included inside a namespace, like
// maths-inl.h. Both keep the sign of zero, and leave NaN and infinity as they are.

// To nearest, ties to even.
SOFTSHADE_INLINE F Round(F x) {
  constexpr float kWhole = 8388608.0f;  // Floats from 2^23 up have no fraction.
  const F size = Abs(x);
  const F rounded = Select(size < kWhole, size + kWhole - kWhole, size);
  return FromBits(Bits(rounded) | (Bits(x) & 0x80000000U));
}

SOFTSHADE_INLINE F Floor(F x) {
  const F rounded = Round(x);
  return rounded - Select(x < rounded, F(1.0f), F(0.0f));
}
