// The op table: every operation of the IR, once.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace softshade::ir {

// kInt is 32 bits with no sign of its own. kTexel is the four channels that one fetch gives.
enum class Type : uint8_t { kFloat, kInt, kBool, kTexel, kNone };

// Ops that work on each pixel alone. Each has a function of its name in scalar.h, which defines
// its result and gives its types, and a twin in simd/lanes-inl.h. The cost is in additions. The
// last column is its spelling in C++, where that is not a call.
// clang-format off
#define SOFTSHADE_LANE_OPS(X) \
  X(Add,       1, "{} + {}")  \
  X(Sub,       1, "{} - {}")  \
  X(Mul,       1, "{} * {}")  \
  X(Div,       6, "{} / {}")  \
  X(Neg,       1, "")         \
  X(Abs,       1, "")         \
  X(Min,       2, "")         \
  X(Max,       2, "")         \
  X(Lesser,    1, "")         \
  X(Greater,   1, "")         \
  X(Sqrt,      8, "")         \
  X(Floor,     1, "")         \
  X(Round,     1, "")         \
  X(Sin,      22, "")         \
  X(Cos,      23, "")         \
  X(Exp2,     22, "")         \
  X(Log2,     32, "")         \
  X(Atan,     36, "")         \
  X(Canonical, 2, "")         \
  X(Less,      1, "{} < {}")  \
  X(AtMost,    1, "{} <= {}") \
  X(Equal,     1, "{} == {}") \
  X(IAdd,      1, "{} + {}")  \
  X(ISub,      1, "{} - {}")  \
  X(IMul,      2, "{} * {}")  \
  X(IDiv,     36, "")         \
  X(UDiv,     30, "")         \
  X(BitAnd,    1, "{} & {}")  \
  X(BitOr,     1, "{} | {}")  \
  X(BitXor,    1, "{} ^ {}")  \
  X(Shl,       1, "")         \
  X(Shr,       1, "")         \
  X(Sar,       1, "")         \
  X(ILess,     1, "")         \
  X(ULess,     1, "")         \
  X(IEqual,    1, "{} == {}") \
  X(ToInt,     4, "")         \
  X(ToUint,    8, "")         \
  X(FromInt,   1, "")         \
  X(FromUint,  5, "")         \
  X(Bits,      0, "")         \
  X(FromBits,  0, "")         \
  X(And,       1, "")         \
  X(Or,        1, "")         \
  X(Not,       1, "")

// The other ops: name, cost, and what the operands and `imm` mean.
#define SOFTSHADE_OTHER_OPS(X) \
  X(Const,    0, "imm: the bits")                                                              \
  X(Uniform,  0, "imm: index of a word that the draw supplies")                                \
  X(FragX,    0, "the pixel's centre")                                                         \
  X(FragY,    0, "the pixel's centre")                                                         \
  X(Select,   1, "(condition, if true, if false)")                                             \
  X(Within,   1, "(guard, condition): a guard for the pixels that have both")                  \
  X(Loop,     1, "opens a loop; a guard for the pixels that are still in it")                  \
  X(Phi,      0, "(first value, value for the next iteration)")                                \
  X(Repeat,   2, "(again): closes a loop; pixels without `again` leave it")                    \
  X(Result,   1, "(value, repeat): the value as it was when the pixel left the loop")          \
  X(Table,    8, "(index): a word of the program's table")                                     \
  X(Load,     8, "(index); imm: the array")                                                    \
  X(Store,    8, "(index, value); imm: the array")                                             \
  X(Clear,   16, "zeroes an array; imm: the array")                                            \
  X(DiffX,    3, "(value): right minus left in the 2x2 quad; imm: 1 to use only its first row") \
  X(DiffY,    3, "(value): the same between rows; imm: 1 to use only its first column")        \
  X(Sample,  60, "(u, v, lod, lod, direct): filters at the larger lod; imm: the site")         \
  X(Canvas,  12, "(direct): the pixel that the draw covers")                                   \
  X(Channel,  3, "(texel); imm: 0 to 3 for red to alpha")                                      \
  X(Output,  16, "(red, green, blue, alpha)")                                                  \
  X(Probe,    0, "(values...): shows them to an observer; imm: the probe")
// clang-format on

enum class Op : uint8_t {
#define SOFTSHADE_ENUMERATOR(name, cost, text) k##name,
  SOFTSHADE_LANE_OPS(SOFTSHADE_ENUMERATOR) SOFTSHADE_OTHER_OPS(SOFTSHADE_ENUMERATOR)
#undef SOFTSHADE_ENUMERATOR
};

struct OpInfo {
  std::string_view name;
  int cost = 0;
  // The rest is for lane ops only.
  std::string_view spelling;
  int arity = 0;
  Type result = Type::kNone;
  Type operand = Type::kNone;
  // Applies the op to `count` words of each operand. True is all ones.
  void (*apply)(uint32_t* out, const uint32_t* a, const uint32_t* b, int count) = nullptr;
};

const OpInfo& Info(Op op);

inline bool IsLaneOp(Op op) { return Info(op).apply != nullptr; }

}  // namespace softshade::ir
