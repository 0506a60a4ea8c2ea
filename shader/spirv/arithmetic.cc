// SPIR-V's own instructions on values: composites, operators and conversions.
#include "shader/spirv/formulas.h"
#include "shader/spirv/lowering.h"

namespace softshade::spirv {
namespace {

std::optional<Op> LaneOpFor(Code code) {
  switch (code) {
    case Code::OpFAdd: return Op::kAdd;
    case Code::OpFSub: return Op::kSub;
    case Code::OpFMul:
    case Code::OpVectorTimesScalar:
    case Code::OpMatrixTimesScalar: return Op::kMul;
    case Code::OpFDiv: return Op::kDiv;
    case Code::OpFNegate: return Op::kNeg;
    case Code::OpIAdd: return Op::kIAdd;
    case Code::OpISub: return Op::kISub;
    case Code::OpIMul: return Op::kIMul;
    case Code::OpSDiv: return Op::kIDiv;
    case Code::OpUDiv: return Op::kUDiv;
    case Code::OpBitwiseAnd: return Op::kBitAnd;
    case Code::OpBitwiseOr: return Op::kBitOr;
    case Code::OpBitwiseXor: return Op::kBitXor;
    case Code::OpShiftLeftLogical: return Op::kShl;
    case Code::OpShiftRightLogical: return Op::kShr;
    case Code::OpShiftRightArithmetic: return Op::kSar;
    case Code::OpLogicalAnd: return Op::kAnd;
    case Code::OpLogicalOr: return Op::kOr;
    case Code::OpLogicalNot: return Op::kNot;
    case Code::OpFOrdEqual: return Op::kEqual;
    case Code::OpFOrdLessThan: return Op::kLess;
    case Code::OpFOrdLessThanEqual: return Op::kAtMost;
    case Code::OpIEqual: return Op::kIEqual;
    case Code::OpSLessThan: return Op::kILess;
    case Code::OpULessThan: return Op::kULess;
    case Code::OpConvertFToS: return Op::kToInt;
    case Code::OpConvertFToU: return Op::kToUint;
    case Code::OpConvertSToF: return Op::kFromInt;
    case Code::OpConvertUToF: return Op::kFromUint;
    default: return std::nullopt;
  }
}

// One component of the result, from that component of each operand.
std::optional<Expr> Component(Code code, Type result, const Exprs& x) {
  const Expr a = x.front();
  const Expr b = x.size() > 1 ? x[1] : a;
  if (const std::optional<Op> op = LaneOpFor(code)) return x.size() == 1 ? a(*op) : a(*op, b);
  switch (code) {
    case Code::OpFMod: return a - b * Floor(a / b);
    // GLSL leaves negative operands open. This is C's rule, which browsers and glslang follow.
    case Code::OpSMod:
    case Code::OpSRem: return a - a / b * b;
    case Code::OpUMod: return a - a(Op::kUDiv, b) * b;
    case Code::OpSNegate: return -a;
    case Code::OpNot: return a ^ ~0U;
    case Code::OpSelect: return Select(a, b, x[2]);
    case Code::OpLogicalEqual: return Select(a, b, !b);
    case Code::OpLogicalNotEqual: return Select(a, !b, b);
    case Code::OpFUnordNotEqual:
    case Code::OpINotEqual: return !Equal(a, b);
    case Code::OpFOrdGreaterThan:
    case Code::OpSGreaterThan: return b < a;
    case Code::OpFOrdGreaterThanEqual: return b <= a;
    case Code::OpSLessThanEqual: return !(b < a);
    case Code::OpSGreaterThanEqual: return !(a < b);
    case Code::OpUGreaterThan: return b(Op::kULess, a);
    case Code::OpULessThanEqual: return !b(Op::kULess, a);
    case Code::OpUGreaterThanEqual: return !a(Op::kULess, b);
    case Code::OpIsNan: return !Equal(a, a);
    case Code::OpIsInf: return Equal(Abs(a), std::numeric_limits<float>::infinity());
    case Code::OpBitcast:
      if (a.type() == result) return a;
      return result == Type::kFloat ? a(Op::kFromBits) : a(Op::kCanonical)(Op::kBits);
    case Code::OpBitCount: return BitCount(a);
    case Code::OpBitReverse: return BitReverse(a);
    case Code::OpBitFieldUExtract: return (a >> b) & LowBits(x[2]);
    case Code::OpBitFieldSExtract:
      return Select(Equal(x[2], 0), 0, (a << (32 - b - x[2]))(Op::kSar, 32 - x[2]));
    case Code::OpBitFieldInsert: return a ^ ((a ^ b << x[2]) & LowBits(x[3]) << x[2]);
    default: return std::nullopt;
  }
}

// The instructions that give a struct of two results.
std::optional<std::pair<Expr, Expr>> ComponentPair(Code code, Expr a, Expr b) {
  switch (code) {
    case Code::OpIAddCarry: return {{a + b, Select((a + b)(Op::kULess, a), 1, 0)}};
    case Code::OpISubBorrow: return {{a - b, Select(a(Op::kULess, b), 1, 0)}};
    case Code::OpUMulExtended: return {{a * b, HighProduct(a, b)}};
    case Code::OpSMulExtended:
      return {{a * b, HighProduct(a, b) - Select(a < 0, b, 0) - Select(b < 0, a, 0)}};
    default: return std::nullopt;
  }
}

}  // namespace

std::optional<Exprs> Lowering::Composite(const Instruction& instruction) {
  const auto offset_of = [&](Id composite, std::span<const uint32_t> indices) {
    Id type = module_.Definition(composite).type;
    int total = 0;
    for (const uint32_t index : indices) {
      const auto [part, offset] = module_.Part(type, index);
      type = part;
      total += offset;
    }
    return total;
  };
  const auto joined = [&](std::span<const Id> parts) {
    Exprs all;
    for (const Id part : parts) {
      const Exprs more = Get(part);
      all.insert(all.end(), more.begin(), more.end());
    }
    return all;
  };
  const auto& operands = instruction.operands;
  switch (instruction.code) {
    case Code::OpImage:
    case Code::OpCopyObject:
    case Code::OpCompositeConstruct: return joined(operands);
    case Code::OpCompositeExtract: {
      const Exprs whole = Get(operands[0]);
      const auto first = whole.begin() + offset_of(operands[0], operands.subspan(1));
      return Exprs(first, first + module_.TypeOf(instruction.type).scalars);
    }
    case Code::OpCompositeInsert: {
      Exprs whole = Get(operands[1]);
      const Exprs part = Get(operands[0]);
      std::copy(part.begin(), part.end(),
                whole.begin() + offset_of(operands[1], operands.subspan(2)));
      return whole;
    }
    case Code::OpVectorShuffle: {
      const Exprs both = joined(operands.first(2));
      Exprs picked;
      for (const uint32_t index : operands.subspan(2)) picked.push_back(both.at(index));
      return picked;
    }
    case Code::OpVectorExtractDynamic:
    case Code::OpVectorInsertDynamic: {
      Exprs vector = Get(operands[0]);
      const Expr index =
          ClampIndex(Get(operands.back()).front(), static_cast<int>(vector.size()), "vector");
      Expr picked = vector.front();
      for (int i = 0; Expr & part : vector) {
        const Expr here = Equal(index, i++);
        picked = Select(here, part, picked);
        if (operands.size() == 3) part = Select(here, Get(operands[1]).front(), part);
      }
      return operands.size() == 3 ? vector : Exprs{picked};
    }
    default: return std::nullopt;
  }
}

std::optional<Exprs> Lowering::Arithmetic(const Instruction& instruction) {
  if (instruction.type == 0 || instruction.operands.empty()) return std::nullopt;
  // A literal that was hidden from glslang's folding.
  const Instruction& first = module_.Definition(instruction[0]);
  if (first.code == Code::OpLoad && module_.NameOf(first[0]) == kZeroName)
    return Get(instruction[1]);

  std::vector<Exprs> x;
  for (const Id operand : instruction.operands) x.push_back(Get(operand));
  const TypeInfo& type = module_.TypeOf(instruction.type);
  const auto count = static_cast<size_t>(type.scalars);
  switch (instruction.code) {
    case Code::OpDot: return Exprs{Dot(x[0], x[1])};
    case Code::OpVectorTimesMatrix: return MatrixProduct(x[0], x[1], x[0].size());
    case Code::OpMatrixTimesVector: return MatrixProduct(x[0], x[1], x[1].size());
    case Code::OpMatrixTimesMatrix:
      return MatrixProduct(x[0], x[1], x[1].size() / static_cast<size_t>(type.length));
    case Code::OpOuterProduct: return MatrixProduct(x[0], x[1], 1);
    case Code::OpTranspose: return Transpose(x[0], static_cast<size_t>(type.length));
    case Code::OpAny:
    case Code::OpAll: {
      Expr all = x[0].front();
      for (const Expr part : x[0])
        all = all(instruction.code == Code::OpAny ? Op::kOr : Op::kAnd, part);
      return Exprs{all};
    }
    default: break;
  }

  Exprs result(count);
  for (size_t i = 0; i < (type.members.empty() ? count : count / 2); ++i) {
    Exprs parts;
    for (const Exprs& operand : x) parts.push_back(operand[operand.size() == 1 ? 0 : i]);
    if (const auto pair = ComponentPair(instruction.code, parts.front(), parts.back())) {
      std::tie(result[i], result[count / 2 + i]) = *pair;
    } else if (const auto part = Component(instruction.code, TypeFor(type.scalar), parts)) {
      const bool is_remainder =
          instruction.code == Code::OpSMod || instruction.code == Code::OpSRem;
      result[i] = is_remainder ? Through({ir::Probe::Kind::kCall, "%"}, *part, parts) : *part;
    } else {
      return std::nullopt;
    }
  }
  return result;
}

}  // namespace softshade::spirv
