// The GLSL.std.450 instructions: GLSL's built-in functions.
#include <fmt/core.h>
#include <spirv/unified1/GLSL.std.450.h>

#include <numbers>

#include "shader/spirv/formulas.h"
#include "shader/spirv/lowering.h"

namespace softshade::spirv {
namespace {

constexpr auto kDegree = static_cast<float>(std::numbers::pi / 180);
constexpr auto kRadian = static_cast<float>(180 / std::numbers::pi);

Expr UnsignedMin(Expr a, Expr b) { return Select(b(Op::kULess, a), b, a); }
Expr UnsignedMax(Expr a, Expr b) { return Select(a(Op::kULess, b), b, a); }

std::optional<Expr> Component(uint32_t function, const Exprs& operands) {
  const Expr x = operands.front();
  const Expr y = operands.size() > 1 ? operands[1] : x;
  const Expr z = operands.back();
  switch (function) {
    case GLSLstd450Round:
    case GLSLstd450RoundEven: return x(Op::kRound);
    case GLSLstd450Trunc: return Trunc(x);
    case GLSLstd450Floor: return Floor(x);
    case GLSLstd450Ceil: return -Floor(-x);
    case GLSLstd450Fract: return x - Floor(x);
    case GLSLstd450FAbs:
    case GLSLstd450SAbs: return Abs(x);
    case GLSLstd450FSign: return Select(0.0f < x, 1.0f, Select(x < 0.0f, -1.0f, 0.0f));
    case GLSLstd450SSign: return Clamp(x, -1, 1);
    case GLSLstd450Radians: return x * kDegree;
    case GLSLstd450Degrees: return x * kRadian;
    case GLSLstd450Sin: return x(Op::kSin);
    case GLSLstd450Cos: return x(Op::kCos);
    case GLSLstd450Tan: return x(Op::kSin) / x(Op::kCos);
    case GLSLstd450Asin: return x(Op::kAtan, Sqrt((1.0f - x) * (1.0f + x)));
    case GLSLstd450Acos: return Sqrt((1.0f - x) * (1.0f + x))(Op::kAtan, x);
    case GLSLstd450Atan: return x(Op::kAtan, x.With(1.0f));
    case GLSLstd450Atan2: return x(Op::kAtan, y);
    case GLSLstd450Sinh: return (Exp(x) - Exp(-x)) * 0.5f;
    case GLSLstd450Cosh: return (Exp(x) + Exp(-x)) * 0.5f;
    case GLSLstd450Tanh: {
      const Expr e = Exp(2.0f * Clamp(x, -10.0f, 10.0f));  // Beyond 10 it is 1 anyway.
      return (e - 1.0f) / (e + 1.0f);
    }
    case GLSLstd450Asinh: {
      const Expr size = Log(Abs(x) + Sqrt(x * x + 1.0f));
      return Select(x < 0.0f, -size, size);
    }
    case GLSLstd450Acosh: return Log(x + Sqrt((x - 1.0f) * (x + 1.0f)));
    case GLSLstd450Atanh: return 0.5f * Log((1.0f + x) / (1.0f - x));
    case GLSLstd450Pow: return Pow(x, y);
    case GLSLstd450Exp: return Exp(x);
    case GLSLstd450Log: return Log(x);
    case GLSLstd450Exp2: return x(Op::kExp2);
    case GLSLstd450Log2: return x(Op::kLog2);
    case GLSLstd450Sqrt: return Sqrt(x);
    case GLSLstd450InverseSqrt: return 1.0f / Sqrt(x);
    case GLSLstd450FMin:
    case GLSLstd450SMin: return Min(x, y);
    case GLSLstd450FMax:
    case GLSLstd450SMax: return Max(x, y);
    case GLSLstd450FClamp:
    case GLSLstd450SClamp: return Clamp(x, y, z);
    case GLSLstd450UMin: return UnsignedMin(x, y);
    case GLSLstd450UMax: return UnsignedMax(x, y);
    case GLSLstd450UClamp: return UnsignedMin(UnsignedMax(x, y), z);
    case GLSLstd450FMix: return Mix(x, y, z);
    case GLSLstd450Step: return Select(y < x, 0.0f, 1.0f);
    case GLSLstd450SmoothStep: return SmoothStep(x, y, z);
    case GLSLstd450Fma: return x * y + z;
    case GLSLstd450Ldexp: return Ldexp(x, y);
    case GLSLstd450FindILsb: return HighestBit(x & -x);
    case GLSLstd450FindUMsb: return HighestBit(x);
    case GLSLstd450FindSMsb: return HighestBit(x ^ x(Op::kSar, x.With(31)));
    default: return std::nullopt;
  }
}

// The functions that mix the components of their operands.
std::optional<Exprs> Whole(uint32_t function, const std::vector<Exprs>& operands) {
  const Exprs& x = operands.front();
  const Exprs& y = operands.size() > 1 ? operands[1] : x;
  const Exprs& z = operands.back();
  const size_t side = x.size() == 4 ? 2 : x.size() == 9 ? 3 : 4;
  switch (function) {
    case GLSLstd450Length: return Exprs{Length(x)};
    case GLSLstd450Distance: return Exprs{Length(Subtract(x, y))};
    case GLSLstd450Normalize: return Scale(x, 1.0f / Length(x));
    case GLSLstd450Cross:
      return Exprs{x[1] * y[2] - y[1] * x[2], x[2] * y[0] - y[2] * x[0], x[0] * y[1] - y[0] * x[1]};
    case GLSLstd450FaceForward: return Scale(x, Select(Dot(z, y) < 0.0f, 1.0f, -1.0f));
    case GLSLstd450Reflect: return Subtract(x, Scale(y, 2.0f * Dot(y, x)));
    case GLSLstd450Refract: return Refract(x, y, z[0]);
    case GLSLstd450Determinant: return Exprs{Determinant(x, side)};
    case GLSLstd450MatrixInverse: return Inverse(x, side);
    case GLSLstd450PackSnorm4x8:
    case GLSLstd450PackSnorm2x16: return Exprs{Pack(x, true)};
    case GLSLstd450PackUnorm4x8:
    case GLSLstd450PackUnorm2x16: return Exprs{Pack(x, false)};
    case GLSLstd450PackHalf2x16: return Exprs{ToHalf(x[0]) | ToHalf(x[1]) << 16};
    case GLSLstd450UnpackSnorm4x8: return Unpack(x[0], 4, true);
    case GLSLstd450UnpackSnorm2x16: return Unpack(x[0], 2, true);
    case GLSLstd450UnpackUnorm4x8: return Unpack(x[0], 4, false);
    case GLSLstd450UnpackUnorm2x16: return Unpack(x[0], 2, false);
    case GLSLstd450UnpackHalf2x16: return Exprs{FromHalf(x[0]), FromHalf(x[0] >> 16)};
    default: return std::nullopt;
  }
}

// The functions that GLSL defines for some arguments only, which `lint` watches.
const char* RestrictedName(uint32_t function) {
  switch (function) {
    case GLSLstd450Asin: return "asin";
    case GLSLstd450Acos: return "acos";
    case GLSLstd450Atan2: return "atan";
    case GLSLstd450Acosh: return "acosh";
    case GLSLstd450Atanh: return "atanh";
    case GLSLstd450Pow: return "pow";
    case GLSLstd450Log: return "log";
    case GLSLstd450Log2: return "log2";
    case GLSLstd450Sqrt: return "sqrt";
    case GLSLstd450InverseSqrt: return "inversesqrt";
    case GLSLstd450FClamp:
    case GLSLstd450SClamp: return "clamp";
    case GLSLstd450SmoothStep: return "smoothstep";
    default: return nullptr;
  }
}

}  // namespace

Exprs Lowering::Builtin(const Instruction& instruction) {
  const uint32_t function = instruction[1];
  if (function == GLSLstd450Modf || function == GLSLstd450Frexp ||
      function == GLSLstd450FrexpStruct) {
    Exprs first;
    Exprs second;
    for (const Expr x : Get(instruction[2])) {
      const Exprs parts = function == GLSLstd450Modf ? Exprs{x - Trunc(x), Trunc(x)} : Frexp(x);
      first.push_back(parts[0]);
      second.push_back(parts[1]);
    }
    if (function == GLSLstd450FrexpStruct) {
      first.insert(first.end(), second.begin(), second.end());
    } else {
      Store(PointerOf(instruction[3]), second);
    }
    return first;
  }

  std::vector<Exprs> operands;
  for (const Id operand : instruction.operands.subspan(2)) operands.push_back(Get(operand));
  if (std::optional<Exprs> whole = Whole(function, operands)) return *whole;
  Exprs result;
  for (size_t i = 0; i < operands.front().size(); ++i) {
    Exprs parts;
    for (const Exprs& operand : operands) parts.push_back(operand[i]);
    const std::optional<Expr> part = Component(function, parts);
    if (!part) Refuse(fmt::format("GLSL.std.450 function {}", function));
    const char* const name = RestrictedName(function);
    result.push_back(name != nullptr ? Through({ir::Probe::Kind::kCall, name}, *part, parts)
                                     : *part);
  }
  return result;
}

}  // namespace softshade::spirv
