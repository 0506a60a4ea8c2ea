// F, I and M: a float, a word and a truth value for each pixel of a block, with the twin of each
// primitive in shader/ir/scalar.h. A block is several vectors, whose instructions interleave and
// so hide each other's latency.
#if defined(SOFTSHADE_SIMD_LANES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SOFTSHADE_SIMD_LANES_INL_H
#undef SOFTSHADE_SIMD_LANES_INL_H
#else
#define SOFTSHADE_SIMD_LANES_INL_H
#endif

#include "portable-inl.h"

// Lists `item(i, ...)` for each vector of a block. Written out, since a loop in every op would
// double the time that a kernel takes to compile. With one lane, a quad needs two vectors across.
#undef SOFTSHADE_EACH
#if HWY_TARGET == HWY_SCALAR
#define SOFTSHADE_EACH(item, f) item(0, f), item(1, f), item(2, f), item(3, f)
#else
#define SOFTSHADE_EACH(item, f) item(0, f), item(1, f)
#endif
#define SOFTSHADE_SAME(i, value) value
#define SOFTSHADE_NUMBERED(i, name) name##i
#define SOFTSHADE_OF_A(i, f) f(a.v[i])
#define SOFTSHADE_OF_AB(i, f) f(a.v[i], b.v[i])
#define SOFTSHADE_OF_ABC(i, f) f(a.v[i], b.v[i], c.v[i])
#define SOFTSHADE_UNARY(Result, name, A, f) \
  SOFTSHADE_INLINE Result name(A a) { return {SOFTSHADE_EACH(SOFTSHADE_OF_A, f)}; }
#define SOFTSHADE_BINARY(Result, name, A, f) \
  SOFTSHADE_INLINE Result name(A a, A b) { return {SOFTSHADE_EACH(SOFTSHADE_OF_AB, f)}; }

HWY_BEFORE_NAMESPACE();
namespace softshade::simd::HWY_NAMESPACE {

inline constexpr int kAcross = HWY_TARGET == HWY_SCALAR ? 2 : 1;
inline constexpr int kVectors = 2 * kAcross;  // The first row's, then the second's.
inline constexpr int kBlockWidth = kAcross * kLanes;
inline constexpr int kBlockPixels = 2 * kBlockWidth;

namespace vectors {

SOFTSHADE_INLINE FloatVector Splat(float x) { return hn::Set(Floats(), x); }
SOFTSHADE_INLINE WordVector Splat(uint32_t x) { return hn::Set(Words(), x); }
SOFTSHADE_INLINE MaskVector Splat(bool x) { return hn::MaskFromVec(Splat(scalar::Word(x))); }
SOFTSHADE_INLINE WordVector Bits(FloatVector x) { return hn::BitCast(Words(), x); }
SOFTSHADE_INLINE FloatVector FromBits(WordVector x) { return hn::BitCast(Floats(), x); }
SOFTSHADE_INLINE FloatVector FromInt(WordVector x) {
  return hn::ConvertTo(Floats(), portable::Signed(x));
}
SOFTSHADE_INLINE MaskVector Less(FloatVector a, FloatVector b) {
  return hn::RebindMask(Words(), hn::Lt(a, b));
}
SOFTSHADE_INLINE MaskVector AtMost(FloatVector a, FloatVector b) {
  return hn::RebindMask(Words(), hn::Le(a, b));
}
SOFTSHADE_INLINE MaskVector Equal(FloatVector a, FloatVector b) {
  return hn::RebindMask(Words(), hn::Eq(a, b));
}
SOFTSHADE_INLINE MaskVector ILess(WordVector a, WordVector b) {
  return hn::RebindMask(Words(), hn::Lt(portable::Signed(a), portable::Signed(b)));
}
SOFTSHADE_INLINE FloatVector Select(MaskVector a, FloatVector b, FloatVector c) {
  return hn::IfThenElse(hn::RebindMask(Floats(), a), b, c);
}
SOFTSHADE_INLINE MaskVector Select(MaskVector a, MaskVector b, MaskVector c) {
  return hn::Or(hn::And(a, b), hn::AndNot(a, c));
}
SOFTSHADE_INLINE WordVector Shl(WordVector a, WordVector b) {
  return hn::Shl(a, hn::And(b, Splat(31U)));
}
SOFTSHADE_INLINE WordVector Shr(WordVector a, WordVector b) {
  return hn::Shr(a, hn::And(b, Splat(31U)));
}
SOFTSHADE_INLINE WordVector Sar(WordVector a, WordVector b) {
  return hn::BitCast(Words(),
                     hn::Shr(portable::Signed(a), portable::Signed(hn::And(b, Splat(31U)))));
}
SOFTSHADE_INLINE WordVector WordOf(MaskVector x) { return hn::VecFromMask(Words(), x); }

}  // namespace vectors

template <class Vector, class Scalar>
struct Block {
  Block() = default;
  // NOLINTNEXTLINE(google-explicit-constructor): maths reads better with plain numbers.
  SOFTSHADE_INLINE Block(Scalar x) : v{SOFTSHADE_EACH(SOFTSHADE_SAME, vectors::Splat(x))} {}
  SOFTSHADE_INLINE Block(SOFTSHADE_EACH(SOFTSHADE_NUMBERED, Vector v))
      : v{SOFTSHADE_EACH(SOFTSHADE_NUMBERED, v)} {}

  // Without `mutable`, GCC 12 keeps each const block in memory instead of in registers.
  mutable Vector v[kVectors];
};

using F = Block<FloatVector, float>;
using I = Block<WordVector, uint32_t>;
using M = Block<MaskVector, bool>;

SOFTSHADE_UNARY(I, Bits, F, vectors::Bits)
SOFTSHADE_UNARY(F, FromBits, I, vectors::FromBits)
SOFTSHADE_UNARY(I, Word, F, vectors::Bits)
SOFTSHADE_UNARY(I, Word, I, WordVector)
SOFTSHADE_UNARY(I, Word, M, vectors::WordOf)
SOFTSHADE_UNARY(M, MaskOf, I, hn::MaskFromVec)
SOFTSHADE_UNARY(F, FromInt, I, vectors::FromInt)
SOFTSHADE_UNARY(I, Truncate, F, portable::Truncate)

SOFTSHADE_BINARY(M, And, M, hn::And)
SOFTSHADE_BINARY(M, Or, M, hn::Or)
SOFTSHADE_UNARY(M, Not, M, hn::Not)

SOFTSHADE_BINARY(F, operator+, F, hn::Add)
SOFTSHADE_BINARY(F, operator-, F, hn::Sub)
SOFTSHADE_BINARY(F, operator*, F, hn::Mul)
SOFTSHADE_BINARY(F, operator/, F, hn::Div)
SOFTSHADE_BINARY(M, operator<, F, vectors::Less)
SOFTSHADE_BINARY(M, operator<=, F, vectors::AtMost)
SOFTSHADE_BINARY(M, operator==, F, vectors::Equal)
SOFTSHADE_BINARY(F, Lesser, F, portable::Lesser)
SOFTSHADE_BINARY(F, Greater, F, portable::Greater)
SOFTSHADE_UNARY(F, Sqrt, F, hn::Sqrt)

SOFTSHADE_BINARY(I, operator+, I, hn::Add)
SOFTSHADE_BINARY(I, operator-, I, hn::Sub)
SOFTSHADE_BINARY(I, operator*, I, hn::Mul)
SOFTSHADE_BINARY(I, operator&, I, hn::And)
SOFTSHADE_BINARY(I, operator|, I, hn::Or)
SOFTSHADE_BINARY(I, operator^, I, hn::Xor)
SOFTSHADE_BINARY(M, operator==, I, hn::Eq)
SOFTSHADE_BINARY(M, ILess, I, vectors::ILess)
SOFTSHADE_BINARY(M, ULess, I, hn::Lt)
SOFTSHADE_BINARY(I, UMin, I, hn::Min)
SOFTSHADE_BINARY(I, Shl, I, vectors::Shl)
SOFTSHADE_BINARY(I, Shr, I, vectors::Shr)
SOFTSHADE_BINARY(I, Sar, I, vectors::Sar)
SOFTSHADE_BINARY(I, MulHalves, I, portable::MulHalves)
SOFTSHADE_BINARY(I, MulHighHalves, I, portable::MulHighHalves)
SOFTSHADE_UNARY(I, HighBytes, I, portable::HighBytes)

// A shift that is the same for every pixel is much cheaper on the older targets.
#define SOFTSHADE_SHIFTED(i, shift) shift(a.v[i], static_cast<int>(count & 31))
SOFTSHADE_INLINE I Shl(I a, uint32_t count) {
  return {SOFTSHADE_EACH(SOFTSHADE_SHIFTED, hn::ShiftLeftSame)};
}
SOFTSHADE_INLINE I Shr(I a, uint32_t count) {
  return {SOFTSHADE_EACH(SOFTSHADE_SHIFTED, hn::ShiftRightSame)};
}
SOFTSHADE_INLINE WordVector SarVector(WordVector x, int count) {
  return hn::BitCast(Words(), hn::ShiftRightSame(portable::Signed(x), count));
}
SOFTSHADE_INLINE I Sar(I a, uint32_t count) {
  return {SOFTSHADE_EACH(SOFTSHADE_SHIFTED, SarVector)};
}

SOFTSHADE_INLINE F Neg(F x) { return FromBits(Bits(x) ^ 0x80000000U); }
SOFTSHADE_INLINE F Abs(F x) { return FromBits(Bits(x) & 0x7fffffffU); }

SOFTSHADE_INLINE F Select(M a, F b, F c) {
  return {SOFTSHADE_EACH(SOFTSHADE_OF_ABC, vectors::Select)};
}
SOFTSHADE_INLINE M Select(M a, M b, M c) {
  return {SOFTSHADE_EACH(SOFTSHADE_OF_ABC, vectors::Select)};
}
SOFTSHADE_INLINE I Select(M a, I b, I c) {
  return {SOFTSHADE_EACH(SOFTSHADE_OF_ABC, hn::IfThenElse)};
}

SOFTSHADE_INLINE bool Any(M m) {
  return !hn::AllFalse(
      Words(), hn::Or(hn::Or(m.v[0], m.v[kAcross - 1]), hn::Or(m.v[kAcross], m.v[kVectors - 1])));
}
SOFTSHADE_INLINE bool All(M m) {
  return hn::AllTrue(Words(), hn::And(hn::And(m.v[0], m.v[kAcross - 1]),
                                      hn::And(m.v[kAcross], m.v[kVectors - 1])));
}

#if SOFTSHADE_NATIVE_ROUNDING
SOFTSHADE_UNARY(F, Round, F, hn::Round)
SOFTSHADE_UNARY(F, Floor, F, hn::Floor)
#else
#include "../shader/ir/rounding-inl.h"
#endif

#include "../shader/ir/maths-inl.h"

// No target divides integers. A reciprocal that errs low is used twice, which leaves the quotient
// at most 1 short.
SOFTSHADE_INLINE I UDiv(I a, I b) {
  const F reciprocal = 0.9999995f / FromUint(b);
  const I first = ToUint(FromUint(a) * reciprocal);
  const I quotient = first + ToInt(FromUint(a - first * b) * reciprocal);
  return Select(b == 0U, I(0U), Select(ULess(a - quotient * b, b), quotient, quotient + 1U));
}

// A block from the words at the start of each of its rows, and back.
SOFTSHADE_INLINE I LoadRows(const uint32_t* first, const uint32_t* second) {
#define SOFTSHADE_LOAD(i, unused) \
  hn::LoadU(Words(), ((i) < kAcross ? first : second) + (i) % kAcross * kLanes)
  return {SOFTSHADE_EACH(SOFTSHADE_LOAD, )};
}

SOFTSHADE_INLINE void StoreRows(I words, uint32_t* first, uint32_t* second) {
#define SOFTSHADE_STORE(i, unused) \
  hn::StoreU(words.v[i], Words(), ((i) < kAcross ? first : second) + (i) % kAcross * kLanes)
  SOFTSHADE_EACH(SOFTSHADE_STORE, );
}

SOFTSHADE_INLINE I Load(const uint32_t* words) { return LoadRows(words, words + kBlockWidth); }
SOFTSHADE_INLINE void Store(I words, uint32_t* to) { StoreRows(words, to, to + kBlockWidth); }

// One value for the first row and one for the second.
SOFTSHADE_INLINE I ByRow(uint32_t first, uint32_t second) {
#define SOFTSHADE_ROW(i, unused) vectors::Splat((i) < kAcross ? first : second)
  return {SOFTSHADE_EACH(SOFTSHADE_ROW, )};
}

// The word at each pixel's signed index.
SOFTSHADE_INLINE I Gather(const uint32_t* words, I index) {
#define SOFTSHADE_GATHER(i, unused) hn::GatherIndex(Words(), words, portable::Signed(index.v[i]))
  return {SOFTSHADE_EACH(SOFTSHADE_GATHER, )};
}

// Each pixel's value from the given column, and from the given row, of its quad.
template <int kColumn>
SOFTSHADE_INLINE F QuadColumn(F a) {
#if HWY_TARGET == HWY_SCALAR
  return {a.v[kColumn], a.v[kColumn], a.v[2 + kColumn], a.v[2 + kColumn]};
#else
  if constexpr (kColumn == 0) return {SOFTSHADE_EACH(SOFTSHADE_OF_A, hn::DupEven)};
  return {SOFTSHADE_EACH(SOFTSHADE_OF_A, hn::DupOdd)};
#endif
}

template <int kRow>
SOFTSHADE_INLINE F QuadRow(F a) {
#define SOFTSHADE_FROM_ROW(i, unused) a.v[kRow * kAcross + (i) % kAcross]
  return {SOFTSHADE_EACH(SOFTSHADE_FROM_ROW, )};
}

SOFTSHADE_INLINE F DiffX(F x) { return Difference(QuadColumn<1>(x), QuadColumn<0>(x)); }
SOFTSHADE_INLINE F DiffY(F x) { return Difference(QuadRow<1>(x), QuadRow<0>(x)); }
SOFTSHADE_INLINE F CoarseDiffX(F x) { return DiffX(QuadRow<0>(x)); }
SOFTSHADE_INLINE F CoarseDiffY(F x) { return DiffY(QuadColumn<0>(x)); }

}  // namespace softshade::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
