#include "shader/passes/facts.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

namespace softshade::ir {
namespace {

// Rounding is monotonic, so an op on the bounds gives bounds on the op.
Range Spanning(std::initializer_list<float> ends, bool nan, bool negative_zero) {
  Range range{0, 0, nan, negative_zero};
  for (const float end : ends) {
    if (std::isnan(end)) return {};
    range.low = std::min(range.low, end);
    range.high = std::max(range.high, end);
  }
  return range;
}

}  // namespace

// Starts by assuming that every Phi and array is scalar, and retracts until nothing changes.
PerValue<bool> FindScalars(const Program& program) {
  const PerValue<Value> ends = LoopEnds(program);
  PerValue<bool> is_scalar(program.code.size(), true);
  std::vector<bool> is_shared(program.arrays.size(), true);
  const auto leave_together = [&](Value loop) -> bool {
    return is_scalar[program[ends[loop]].args[0]];
  };
  const auto has_all_or_none = [&](Value guard) {
    for (; guard != kAlways; guard = program[guard].guard) {
      if (!(program[guard].op == Op::kLoop ? leave_together(guard)
                                           : is_scalar[program[guard].args[1]]))
        return false;
    }
    return true;
  };
  const auto holds = [&](const Instr& instr) {
    bool operands = true;
    ForEachArg(instr, [&](Value arg) { operands = operands && is_scalar[arg]; });
    switch (instr.op) {
      case Op::kPhi: return operands;
      case Op::kResult:
        return is_scalar[instr.args[0]] && leave_together(program[instr.args[1]].guard);
      case Op::kLoad: return operands && is_shared[instr.imm];
      case Op::kStore:
      case Op::kClear: return operands && is_shared[instr.imm] && has_all_or_none(instr.guard);
      case Op::kFragX:
      case Op::kFragY:
      case Op::kCanvas: return false;
      default: return operands && IsPure(instr.op) && !IsDerivative(instr.op);
    }
  };
  for (bool changed = true; std::exchange(changed, false);) {
    for (Value v = 0; v < program.size(); ++v) {
      if (!is_scalar[v] || holds(program[v])) continue;
      is_scalar[v] = false;
      changed = true;
      if (IsWrite(program[v].op)) is_shared[program[v].imm] = false;
    }
  }
  return is_scalar;
}

Range Facts::RangeOf(const Instr& instr) const {
  // A constant is never skipped, so its bounds need not reach zero.
  const auto operand = [&](size_t i) {
    if (instr.args[i] == kNoValue) return Range();
    Range range = facts_[instr.args[i]].range;
    const Instr& source = code_[instr.args[i]];
    if (source.op == Op::kConst && !range.nan)
      range.low = range.high = std::bit_cast<float>(source.imm);
    return range;
  };
  const Range a = operand(0);
  const Range b = operand(1);
  const bool finite = a.IsFinite() && b.IsFinite();
  const bool zeros = a.negative_zero || b.negative_zero;
  switch (instr.op) {
    case Op::kConst:
      return Spanning({std::bit_cast<float>(instr.imm)}, false, instr.imm == 0x80000000U);
    case Op::kFragX:
    case Op::kFragY: return {0, 65536, false, false};
    case Op::kChannel: return a;
    case Op::kAdd:
      return Spanning({a.low + b.low, a.high + b.high}, !finite,
                      a.negative_zero && b.negative_zero);
    case Op::kSub: return Spanning({a.low - b.high, a.high - b.low}, !finite, a.negative_zero);
    case Op::kMul:
      if (instr.args[0] == instr.args[1])
        return Spanning({a.low * a.low, a.high * a.high}, a.nan, false);
      return Spanning({a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high}, !finite,
                      zeros || a.low < 0 || b.low < 0);
    case Op::kDiv:
      if (b.low <= 0 || !b.IsFinite()) return {};
      return Spanning({a.low / b.low, a.high / b.low}, a.nan, a.negative_zero || a.low < 0);
    case Op::kNeg: return {-a.high, -a.low, a.nan, true};
    case Op::kAbs: return Spanning({std::abs(a.low), std::abs(a.high)}, a.nan, false);
    case Op::kSqrt: return Spanning({std::sqrt(a.high)}, a.nan || a.low < 0, a.negative_zero);
    case Op::kFloor:
    case Op::kRound:
      return Spanning({std::floor(a.low), std::ceil(a.high)}, a.nan, a.negative_zero || a.low < 0);
    case Op::kSin:
    case Op::kCos: return {-1, 1, !a.IsFinite(), true};
    case Op::kFromInt: return {-0x1p31f, 0x1p31f, false, false};
    case Op::kLesser:
      return Spanning({std::min(a.low, b.low), a.nan ? b.high : std::min(a.high, b.high)}, b.nan,
                      zeros);
    case Op::kGreater:
      // -0 is not greater than anything from +0 up.
      return Spanning({a.nan ? b.low : std::max(a.low, b.low), std::max(a.high, b.high)}, b.nan,
                      b.negative_zero || (a.negative_zero && b.low < 0));
    case Op::kSelect: {
      const Range c = operand(2);
      return Spanning({b.low, b.high, c.low, c.high}, b.nan || c.nan,
                      b.negative_zero || c.negative_zero);
    }
    default: return {};
  }
}

bool Facts::IsSeparable(Value v) {
  if (code_[v].op != Op::kSample || (*this)[v].rate == Rate::kFrame) return false;
  const auto [u, w, lod_x, lod_y, direct] = code_[v].args;
  return ((*this)[u].rate | (*this)[lod_x].rate | Rate::kColumn) == Rate::kColumn &&
         ((*this)[w].rate | (*this)[lod_y].rate | Rate::kRow) == Rate::kRow;
}

Fact Facts::operator[](Value v) {
  while (facts_.count() <= v) {
    const Instr& instr = code_[facts_.count()];
    Fact fact;
    if (IsFetch(instr.op)) {
      bool varies = instr.op == Op::kCanvas;
      ForEachArg(instr, [&](Value arg) { varies = varies || facts_[arg].rate != Rate::kFrame; });
      fact = {.rate = varies ? Rate::kPixel : Rate::kFrame, .from_texel = varies};
      const bool is_float =
          instr.op == Op::kCanvas ? resources_.float_target : resources_.sites[instr.imm].is_float;
      if (!is_float) fact.range = {0, 1, false, false};
    } else if (IsPure(instr.op)) {
      fact.rate = instr.op == Op::kFragX   ? Rate::kColumn
                  : instr.op == Op::kFragY ? Rate::kRow
                                           : Rate::kFrame;
      ForEachArg(instr, [&](Value arg) {
        fact.rate = fact.rate | facts_[arg].rate;
        fact.from_texel = fact.from_texel || facts_[arg].from_texel;
      });
      if (instr.type == Type::kFloat) fact.range = RangeOf(instr);
    }
    facts_.push_back(fact);
  }
  return facts_[v];
}

}  // namespace softshade::ir
