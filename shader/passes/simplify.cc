#include <bit>
#include <cmath>

#include "shader/ir/expr.h"
#include "shader/passes/facts.h"
#include "shader/passes/passes.h"
#include "shader/passes/rewriter.h"

namespace softshade::ir {
namespace {

class Simplifier {
 public:
  explicit Simplifier(Builder& builder) : builder_(builder), facts_(builder.program()) {}

  // A simpler equal of `instr`, if there is one.
  std::optional<Value> Rewrite(const Instr& instr) {
    const Value a = instr.args[0];
    const Value b = instr.args[1];
    if (IsDerivative(instr.op)) {
      const Rate along = instr.op == Op::kDiffX ? Rate::kColumn : Rate::kRow;
      if ((facts_[a].rate | along) != facts_[a].rate) return builder_.Float(0);
    }
    if (!IsLaneOp(instr.op)) return std::nullopt;
    if (const auto choice = OfChoices(instr.op, a, b)) return choice;
    if (const auto result = Identity(instr.op, a, b)) return result;
    const bool commutes = instr.op == Op::kAdd || instr.op == Op::kMul || instr.op == Op::kIAdd ||
                          instr.op == Op::kIMul;
    return commutes ? Identity(instr.op, b, a) : std::nullopt;
  }

 private:
  // A Select between two constants, as `step` and `float(bool)` give, or one constant.
  struct Choice {
    Value condition;
    Value if_true;
    Value if_false;
  };

  std::optional<Choice> AsChoice(Value v) const {
    if (v == kNoValue || builder_.ConstOf(v)) return Choice{kAlways, v, v};
    const auto [condition, a, b, unused, also_unused] = builder_[v].args;
    if (builder_[v].op != Op::kSelect || !builder_.ConstOf(a) || !builder_.ConstOf(b))
      return std::nullopt;
    return Choice{condition, a, b};
  }

  // An op on choices is a choice itself, if it has only two outcomes.
  std::optional<Value> OfChoices(Op op, Value a, Value b) {
    const std::optional<Choice> x = AsChoice(a);
    const std::optional<Choice> y = AsChoice(b);
    if (!x || !y) return std::nullopt;
    const Value outcomes[] = {
        builder_.Emit(op, x->if_true, y->if_true), builder_.Emit(op, x->if_true, y->if_false),
        builder_.Emit(op, x->if_false, y->if_true), builder_.Emit(op, x->if_false, y->if_false)};
    if (x->condition == y->condition)
      return builder_.Select(x->condition, outcomes[0], outcomes[3]);
    Value other = outcomes[0];
    Value is_first[4];
    for (size_t i = 0; i < 4; ++i) {
      is_first[i] = builder_.Bool(outcomes[i] == outcomes[0]);
      if (outcomes[i] == outcomes[0]) continue;
      if (other != outcomes[0] && other != outcomes[i]) return std::nullopt;
      other = outcomes[i];
    }
    const Value condition =
        builder_.Select(x->condition, builder_.Select(y->condition, is_first[0], is_first[1]),
                        builder_.Select(y->condition, is_first[2], is_first[3]));
    return builder_.Select(condition, outcomes[0], other);
  }

  std::optional<Value> Identity(Op op, Value a, Value b) {
    const Range range = facts_[a].range;
    const std::optional<uint32_t> bits = b == kNoValue ? std::nullopt : builder_.ConstOf(b);
    const float number = std::bit_cast<float>(bits.value_or(0x7fc00000U));
    const Expr x{&builder_, a};
    const Instr inner = builder_[a];
    const auto a_if = [&](bool holds) { return holds ? std::optional(a) : std::nullopt; };
    switch (op) {
      case Op::kAdd:
        if (number == 0) return a_if(bits != 0U || !range.negative_zero);
        return SumOfArms(a, b);
      case Op::kSub: return a_if(bits == 0U);
      case Op::kMul:
        if (number == 1) return a;
        return range.VanishesTimesZero() ? TimesZeroOrOne(a, b) : std::nullopt;
      case Op::kDiv:
        if (number == 1) return a;
        // The reciprocal of a power of two is exact.
        if (bits && (*bits & 0x007fffffU) == 0 && std::isnormal(number) &&
            std::isnormal(1 / number)) {
          return (x * (1 / number)).id;
        }
        return std::nullopt;
      case Op::kNeg: return inner.op == Op::kNeg ? std::optional(inner.args[0]) : std::nullopt;
      case Op::kBits:
        return inner.op == Op::kFromBits ? std::optional(inner.args[0]) : std::nullopt;
      case Op::kAbs: return a_if(range.IsPositiveOrZero());
      case Op::kCanonical: return a_if(!range.nan);
      case Op::kMin:
        if (facts_[b].range.nan) return std::nullopt;
        return !range.nan && number > 0 && range.high <= number ? a
                                                                : builder_.Emit(Op::kLesser, a, b);
      case Op::kMax:
        if (facts_[b].range.nan) return std::nullopt;
        return bits == 0U && range.IsPositiveOrZero() ? a : builder_.Emit(Op::kGreater, a, b);
      case Op::kIAdd:
      case Op::kISub:
      case Op::kShl:
      case Op::kShr:
      case Op::kSar: return a_if(bits == 0U);
      case Op::kIMul:
      case Op::kUDiv:
      case Op::kIDiv:
        if (!bits || !std::has_single_bit(*bits) || *bits >> 31 != 0) return std::nullopt;
        return ByPowerOfTwo(op, x, std::countr_zero(*bits)).id;
      default: return std::nullopt;
    }
  }

  static Expr ByPowerOfTwo(Op op, Expr x, int shift) {
    if (shift == 0) return x;
    if (op != Op::kIDiv) return op == Op::kIMul ? x << shift : x >> shift;
    return (x + (x(Op::kSar, x.With(31)) >> (32 - shift)))(Op::kSar, x.With(shift));
  }

  std::optional<Value> TimesZeroOrOne(Value x, Value weight) {
    const std::optional<Choice> choice = AsChoice(weight);
    if (!choice) return std::nullopt;
    Value arms[] = {choice->if_true, choice->if_false};
    for (Value& arm : arms) {
      if (!builder_.IsFloat(arm, 0) && !builder_.IsFloat(arm, 1)) return std::nullopt;
      if (builder_.IsFloat(arm, 1)) arm = x;
    }
    return builder_.Select(choice->condition, arms[0], arms[1]);
  }

  // (c ? x : 0) + (c ? 0 : y)
  std::optional<Value> SumOfArms(Value a, Value b) {
    const Instr x = builder_[a];
    const Instr y = builder_[b];
    if (x.op != Op::kSelect || y.op != Op::kSelect || x.args[0] != y.args[0] ||
        !builder_.IsFloat(x.args[2], 0) || !builder_.IsFloat(y.args[1], 0) ||
        facts_[a].range.negative_zero || facts_[b].range.negative_zero) {
      return std::nullopt;
    }
    return builder_.Select(x.args[0], x.args[1], y.args[2]);
  }

  Builder& builder_;
  Facts facts_;
};

}  // namespace

Program Simplify(const Program& program) {
  Rewriter rewriter(program);
  Simplifier simplifier(rewriter.builder);
  for (Value v = 1; v < program.size(); ++v) {
    const Instr instr = rewriter.Translate(v);
    if (const std::optional<Value> simpler = simplifier.Rewrite(instr)) {
      rewriter.renamed[v] = *simpler;
    } else {
      rewriter.Copy(v, instr);
    }
  }
  return RemoveUnused(std::move(rewriter.builder).Finish());
}

}  // namespace softshade::ir
