// Lets code that builds IR read as the maths that it builds.
#pragma once

#include <vector>

#include "shader/ir/builder.h"

namespace softshade::ir {

struct Expr {
  Builder* builder = nullptr;
  Value id = kNoValue;

  Type type() const { return (*builder)[id].type; }
  Expr operator()(Op op) const { return {builder, builder->Emit(op, id)}; }
  Expr operator()(Op op, Expr b) const { return {builder, builder->Emit(op, id, b.id)}; }
  // A constant for use beside this value.
  Expr With(Expr other) const { return other; }
  Expr With(float value) const { return {builder, builder->Float(value)}; }
  Expr With(int value) const { return {builder, builder->Int(value)}; }
  Expr With(uint32_t value) const { return {builder, builder->Const(Type::kInt, value)}; }
};

// The components of a vector, a matrix (by columns), an array or a struct.
using Exprs = std::vector<Expr>;

template <class A, class B>
concept EitherIsExpr = std::is_same_v<A, Expr> || std::is_same_v<B, Expr>;

template <class A, class B>
Expr Binary(Op for_floats, Op for_ints, A a, B b) {
  Expr left;
  if constexpr (std::is_same_v<A, Expr>) {
    left = a;
  } else {
    left = b.With(a);
  }
  return left(left.type() == Type::kFloat ? for_floats : for_ints, left.With(b));
}

// Integers compare and divide as signed, and shift as unsigned.
#define SOFTSHADE_OPERATOR(symbol, for_floats, for_ints)       \
  template <class A, class B>                                  \
  requires EitherIsExpr<A, B> Expr operator symbol(A a, B b) { \
    return Binary(Op::for_floats, Op::for_ints, a, b);         \
  }
SOFTSHADE_OPERATOR(+, kAdd, kIAdd)
SOFTSHADE_OPERATOR(-, kSub, kISub)
SOFTSHADE_OPERATOR(*, kMul, kIMul)
SOFTSHADE_OPERATOR(/, kDiv, kIDiv)
SOFTSHADE_OPERATOR(<, kLess, kILess)
SOFTSHADE_OPERATOR(<=, kAtMost, kAtMost)
SOFTSHADE_OPERATOR(&, kBitAnd, kBitAnd)
SOFTSHADE_OPERATOR(|, kBitOr, kBitOr)
SOFTSHADE_OPERATOR(^, kBitXor, kBitXor)
SOFTSHADE_OPERATOR(<<, kShl, kShl)
SOFTSHADE_OPERATOR(>>, kShr, kShr)
SOFTSHADE_OPERATOR(&&, kAnd, kAnd)
SOFTSHADE_OPERATOR(||, kOr, kOr)
#undef SOFTSHADE_OPERATOR

inline Expr operator!(Expr a) { return a(Op::kNot); }
inline Expr operator-(Expr a) { return a.type() == Type::kFloat ? a(Op::kNeg) : 0 - a; }

template <class B>
Expr Equal(Expr a, B b) {
  return Binary(Op::kEqual, Op::kIEqual, a, b);
}

template <class A, class B>
Expr Select(Expr condition, A a, B b) {
  return {condition.builder,
          condition.builder->Select(condition.id, condition.With(a).id, condition.With(b).id)};
}

inline Expr Abs(Expr x) { return x.type() == Type::kFloat ? x(Op::kAbs) : Select(x < 0, -x, x); }
inline Expr Floor(Expr x) { return x(Op::kFloor); }
inline Expr Sqrt(Expr x) { return x(Op::kSqrt); }

// A constant goes second, where the passes can see that it is not NaN.
inline Expr Min(Expr a, Expr b) {
  if (a.type() == Type::kInt) return Select(b < a, b, a);
  return a.builder->ConstOf(a.id) ? b(Op::kMin, a) : a(Op::kMin, b);
}

inline Expr Max(Expr a, Expr b) {
  if (a.type() == Type::kInt) return Select(a < b, b, a);
  return a.builder->ConstOf(a.id) ? b(Op::kMax, a) : a(Op::kMax, b);
}

template <class Low, class High>
Expr Clamp(Expr x, Low low, High high) {
  return Min(Max(x, x.With(low)), x.With(high));
}

inline Expr Mix(Expr a, Expr b, Expr t) { return a * (1.0f - t) + b * t; }

}  // namespace softshade::ir
