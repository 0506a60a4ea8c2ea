// GLSL's built-in functions that take more than a line, in terms of lane ops.
#pragma once

#include "shader/ir/expr.h"

namespace softshade::spirv {

using ir::Expr;
using ir::Exprs;

Expr Dot(const Exprs& a, const Exprs& b);
Expr Length(const Exprs& v);
Exprs Scale(Exprs v, Expr factor);
Exprs Subtract(Exprs a, const Exprs& b);
Exprs Refract(const Exprs& incident, const Exprs& normal, Expr eta);

// Matrices are lists of columns. `inner` is the columns of `a` and the rows of `b`.
Exprs MatrixProduct(const Exprs& a, const Exprs& b, size_t inner);
Exprs Transpose(const Exprs& matrix, size_t rows);
Expr Determinant(const Exprs& matrix, size_t side);
Exprs Inverse(const Exprs& matrix, size_t side);

Expr Trunc(Expr x);
Expr Exp(Expr x);
Expr Log(Expr x);
Expr Pow(Expr x, Expr y);
Expr SmoothStep(Expr low, Expr high, Expr x);
Expr Ldexp(Expr x, Expr exponent);
Exprs Frexp(Expr x);

Exprs Unpack(Expr word, int count, bool is_signed);
Expr Pack(const Exprs& parts, bool is_signed);
Expr ToHalf(Expr x);
Expr FromHalf(Expr half);
Expr BitCount(Expr x);
Expr BitReverse(Expr x);
Expr HighestBit(Expr x);
Expr LowBits(Expr count);
Expr HighProduct(Expr a, Expr b);

}  // namespace softshade::spirv
