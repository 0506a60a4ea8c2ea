#include "shader/spirv/formulas.h"

#include <numbers>

namespace softshade::spirv {
namespace {

using ir::Op;

Expr Cofactor(const Exprs& matrix, size_t side, size_t column, size_t row) {
  Exprs minor;
  for (size_t i = 0; i < matrix.size(); ++i) {
    if (i / side != column && i % side != row) minor.push_back(matrix[i]);
  }
  const Expr determinant = Determinant(minor, side - 1);
  return (column + row) % 2 == 0 ? determinant : -determinant;
}

}  // namespace

Expr Dot(const Exprs& a, const Exprs& b) {
  Expr sum = a[0] * b[0];
  for (size_t i = 1; i < a.size(); ++i) sum = sum + a[i] * b[i];
  return sum;
}

Expr Length(const Exprs& v) { return v.size() == 1 ? Abs(v[0]) : Sqrt(Dot(v, v)); }

Exprs Scale(Exprs v, Expr factor) {
  for (Expr& part : v) part = part * factor;
  return v;
}

Exprs Subtract(Exprs a, const Exprs& b) {
  for (size_t i = 0; i < a.size(); ++i) a[i] = a[i] - b[i];
  return a;
}

Exprs Refract(const Exprs& incident, const Exprs& normal, Expr eta) {
  const Expr cosine = Dot(normal, incident);
  const Expr k = 1.0f - eta * eta * (1.0f - cosine * cosine);
  Exprs ray = Subtract(Scale(incident, eta), Scale(normal, eta * cosine + Sqrt(k)));
  for (Expr& part : ray) part = Select(k < 0.0f, 0.0f, part);
  return ray;
}

Exprs MatrixProduct(const Exprs& a, const Exprs& b, size_t inner) {
  const size_t rows = a.size() / inner;
  Exprs product;
  for (size_t start = 0; start < b.size(); start += inner) {
    for (size_t row = 0; row < rows; ++row) {
      Expr sum = a[row] * b[start];
      for (size_t k = 1; k < inner; ++k) sum = sum + a[k * rows + row] * b[start + k];
      product.push_back(sum);
    }
  }
  return product;
}

Exprs Transpose(const Exprs& matrix, size_t rows) {
  Exprs transposed;
  for (size_t row = 0; row < rows; ++row) {
    for (size_t i = row; i < matrix.size(); i += rows) transposed.push_back(matrix[i]);
  }
  return transposed;
}

Expr Determinant(const Exprs& matrix, size_t side) {
  if (side == 1) return matrix[0];
  Expr sum = matrix[0] * Cofactor(matrix, side, 0, 0);
  for (size_t row = 1; row < side; ++row) sum = sum + matrix[row] * Cofactor(matrix, side, 0, row);
  return sum;
}

Exprs Inverse(const Exprs& matrix, size_t side) {
  Exprs adjugate;
  for (size_t i = 0; i < matrix.size(); ++i)
    adjugate.push_back(Cofactor(matrix, side, i % side, i / side));
  return Scale(adjugate, 1.0f / Determinant(matrix, side));
}

Expr Trunc(Expr x) { return Select(x < 0.0f, -Floor(-x), Floor(x)); }

Expr Exp(Expr x) { return (x * std::numbers::log2e_v<float>)(Op::kExp2); }

Expr Log(Expr x) { return x(Op::kLog2) * std::numbers::ln2_v<float>; }

// With a constant exponent, all but one of these cases fold away.
Expr Pow(Expr x, Expr y) {
  const Expr whole = Equal(Floor(y), y);
  const Expr odd = whole && !Equal(Floor(y * 0.5f), y * 0.5f);
  const Expr size = (y * Select(whole, Abs(x), x)(Op::kLog2))(Op::kExp2);
  const Expr general = Select(odd && x < 0.0f, -size, size);
  const Expr square = x * x;
  const Expr low = Select(Equal(y, 0.0f), 1.0f, Select(Equal(y, 1.0f), x, square));
  const Expr small = Select(y < 3.0f, low, square * Select(Equal(y, 3.0f), x, square));
  return Select(whole && 0.0f <= y && y <= 4.0f, small, general);
}

Expr SmoothStep(Expr low, Expr high, Expr x) {
  const Expr t = Clamp((x - low) / (high - low), 0.0f, 1.0f);
  return t * t * (3.0f - 2.0f * t);
}

// In two steps, since the exponent may be one that no float has.
Expr Ldexp(Expr x, Expr exponent) {
  const Expr held = Clamp(exponent, -252, 254);
  const Expr half = held(Op::kSar, held.With(1));
  return x * ((half + 127) << 23)(Op::kFromBits) * ((held - half + 127) << 23)(Op::kFromBits);
}

Exprs Frexp(Expr x) {
  const Expr bits = x(Op::kCanonical)(Op::kBits);
  const Expr exponent = (bits >> 23) & 255;
  const Expr is_zero = Equal(exponent, 0);
  return {Select(is_zero, 0.0f, ((bits & 0x807fffffU) | 0x3f000000U)(Op::kFromBits)),
          Select(is_zero, 0, exponent - 126)};
}

Exprs Unpack(Expr word, int count, bool is_signed) {
  const int bits = 32 / count;
  const auto largest = static_cast<float>((1 << (is_signed ? bits - 1 : bits)) - 1);
  Exprs parts;
  for (int i = 0; i < count; ++i) {
    const Expr field =
        (word << (32 - bits * (i + 1)))(is_signed ? Op::kSar : Op::kShr, word.With(32 - bits));
    parts.push_back(Max(field(Op::kFromInt) / largest, word.With(-1.0f)));
  }
  return parts;
}

Expr Pack(const Exprs& parts, bool is_signed) {
  const int bits = 32 / static_cast<int>(parts.size());
  const auto largest = static_cast<float>((1 << (is_signed ? bits - 1 : bits)) - 1);
  Expr word = parts[0].With(0);
  for (int shift = 0; const Expr part : parts) {
    const Expr field =
        (Clamp(part, is_signed ? -1.0f : 0.0f, 1.0f) * largest)(Op::kRound)(Op::kToInt);
    word = word | (field & ((1 << bits) - 1)) << shift;
    shift += bits;
  }
  return word;
}

// Rounds to nearest, ties to even.
Expr ToHalf(Expr x) {
  const Expr bits = x(Op::kCanonical)(Op::kBits);
  const Expr size = bits & 0x7fffffffU;
  const Expr normal = (size - (112 << 23) + 0xfff + ((size >> 13) & 1)) >> 13;
  // Next to 0.5, a float's last bit is worth a denormal half's last bit.
  const Expr denormal = (size(Op::kFromBits) + 0.5f)(Op::kBits)-0x3f000000;
  const Expr huge = Select(0x7f800000 < size, 0x7e00, 0x7c00);
  return Select(size < (113 << 23), denormal, Select(size < (143 << 23), normal, huge)) |
         ((bits >> 16) & 0x8000);
}

Expr FromHalf(Expr half) {
  const Expr shifted = (half & 0x7fff) << 13;
  const Expr size = Select(Equal(half & 0x7c00, 0x7c00), shifted | 0x7f800000,
                           (shifted(Op::kFromBits) * 0x1p112f)(Op::kBits));
  return (size | (half & 0x8000) << 16)(Op::kFromBits);
}

Expr BitCount(Expr x) {
  const Expr pairs = x - ((x >> 1) & 0x55555555);
  const Expr nibbles = (pairs & 0x33333333) + ((pairs >> 2) & 0x33333333);
  return (((nibbles + (nibbles >> 4)) & 0x0f0f0f0f) * 0x01010101) >> 24;
}

Expr BitReverse(Expr x) {
  for (int shift = 1;
       const int mask : {0x55555555, 0x33333333, 0x0f0f0f0f, 0x00ff00ff, 0x0000ffff}) {
    x = ((x >> shift) & mask) | (x & mask) << shift;
    shift *= 2;
  }
  return x;
}

// -1 if no bit is set.
Expr HighestBit(Expr x) {
  for (int shift = 1; shift < 32; shift *= 2) x = x | x >> shift;
  return BitCount(x) - 1;
}

Expr LowBits(Expr count) { return Select(31 < count, -1, (1 << count) - 1); }

// The upper half of an unsigned product.
Expr HighProduct(Expr a, Expr b) {
  const Expr middle = (a >> 16) * (b & 0xffff) + (((a & 0xffff) * (b & 0xffff)) >> 16);
  return (a >> 16) * (b >> 16) + (middle >> 16) +
         (((a & 0xffff) * (b >> 16) + (middle & 0xffff)) >> 16);
}

}  // namespace softshade::spirv
