#include "inspect/hazards.h"

#include <fmt/format.h>

#include <cfloat>
#include <cmath>

#include "shader/ir/scalar.h"

namespace softshade {
namespace {

using ir::Op;
using Kind = ir::Probe::Kind;
using scalar::Bits;

float Result(const Sight& sight, int lane) {
  return scalar::FromBits(sight.tile.Lanes(sight.value)[lane]);
}

// A call's probe shows its result and then its arguments.
Numbers Operands(const Sight& sight, int lane) {
  Numbers operands;
  const bool shows_result = sight.probe() != nullptr && sight.probe()->kind != Kind::kIndex;
  for (size_t i = shows_result ? 1 : 0; i < 4 && sight.instr().args[i] != ir::kNoValue; ++i)
    operands.push_back(sight.Number(i, lane));
  return operands;
}

std::optional<Rule> CallHazard(const Sight& sight, int lane) {
  const std::string& name = sight.probe()->name;
  const double x = sight.Number(1, lane);
  const double y = sight.instr().args[2] != ir::kNoValue ? sight.Number(2, lane) : 0;
  if (name == "%")
    return (x < 0 || y < 0) && y != 0 ? std::optional(Rule::kNegativeRemainder) : std::nullopt;
  if (name == "smoothstep") return x >= y ? std::optional(Rule::kSmoothstepEdges) : std::nullopt;
  bool is_outside = x <= 0;  // log, log2, inversesqrt
  if (name == "pow") is_outside = x < 0 || (x == 0 && y <= 0);
  if (name == "sqrt") is_outside = x < 0;
  if (name == "asin" || name == "acos") is_outside = std::abs(x) > 1;
  if (name == "acosh") is_outside = x < 1;
  if (name == "atanh") is_outside = std::abs(x) >= 1;
  if (name == "atan") is_outside = x == 0 && y == 0;
  if (name == "clamp") is_outside = y > sight.Number(3, lane);
  return is_outside ? std::optional(Rule::kDomain) : std::nullopt;
}

std::optional<Rule> ProbeHazard(const Sight& sight, int lane) {
  const ir::Probe& probe = *sight.probe();
  const uint32_t first = sight.tile.Arg(sight.value, 0)[lane];
  if (probe.kind == Kind::kCall) return CallHazard(sight, lane);
  if (probe.kind == Kind::kUnsetRead && first == ir::Probe::kUnsetMark) return Rule::kUnsetRead;
  if (probe.kind == Kind::kIndex && first >= static_cast<uint32_t>(probe.count))
    return Rule::kIndex;
  if (probe.kind == Kind::kDerivative &&
      !(sight.IsActive(lane ^ 1) && sight.IsActive(lane ^ ref::kTileWidth) &&
        sight.IsActive(lane ^ 1 ^ ref::kTileWidth))) {
    return Rule::kDivergentDerivative;
  }
  return std::nullopt;
}

// A whole number in the instruction's own type.
uint32_t InType(const Sight& sight, double number) {
  return sight.instr().type == ir::Type::kFloat ? Bits(static_cast<float>(number))
                                                : scalar::ToInt(static_cast<float>(number));
}

uint32_t DomainAlternative(const Sight& sight, int lane, int choice) {
  const std::string& name = sight.probe()->name;
  const Numbers x = Operands(sight, lane);
  if (name == "clamp")
    return InType(sight, x[choice == 0 ? 1 : 2]);  // Whichever bound is applied last.
  const float ours = Result(sight, lane);
  if (std::isinf(ours)) return Bits(std::copysign(FLT_MAX, ours));
  if (name == "atan") return Bits(choice == 0 ? NAN : choice == 1 ? 1.5707964f : 0.7853982f);
  if (name == "pow" && choice == 1) return Bits(static_cast<float>(std::pow(std::abs(x[0]), x[1])));
  return Bits(choice == 0 ? NAN : choice == 1 ? 1.0f : 0.0f);
}

// From -1 to 1, and the same for the same bits, as a driver's errors are.
double Noise(uint32_t bits, uint32_t attempt) {
  const uint32_t mixed = (bits ^ attempt * 0x9e3779b9U) * 0x85ebca6bU;
  return static_cast<int32_t>((mixed ^ mixed >> 15) * 0xc2b2ae35U) * 0x1p-31;
}

std::string_view Symbol(Op op) {
  return op == Op::kAdd ? "+" : op == Op::kSub ? "-" : op == Op::kMul ? "*" : "/";
}

}  // namespace

std::string_view NameOf(Rule rule) {
  constexpr std::array kNames{"domain",
                              "division-by-zero",
                              "nan",
                              "infinity",
                              "negative-remainder",
                              "read-before-write",
                              "index-out-of-range",
                              "divergent-derivative",
                              "sin-precision",
                              "smoothstep-edges",
                              "transition-endpoints"};
  return kNames[static_cast<size_t>(rule)];
}

bool MayBeHazard(const Sight& sight) {
  if (sight.instr().line == 0) return false;
  switch (sight.instr().op) {
    case Op::kAdd:
    case Op::kSub:
    case Op::kMul:
    case Op::kDiv:
    case Op::kExp2:
    case Op::kSin:
    case Op::kCos:
    case Op::kIDiv:
    case Op::kUDiv: return true;
    case Op::kProbe:
      return sight.instr().type != ir::Type::kNone && sight.probe()->kind != Kind::kBranch;
    default: return false;
  }
}

std::optional<Rule> HazardAt(const Sight& sight, int lane) {
  const Op op = sight.instr().op;
  if (op == Op::kProbe) return ProbeHazard(sight, lane);
  const bool is_binary = ir::Info(op).arity == 2;
  if (op == Op::kIDiv || op == Op::kUDiv)
    return sight.Number(1, lane) == 0 ? std::optional(Rule::kDivisionByZero) : std::nullopt;
  const float result = Result(sight, lane);
  if (std::isfinite(result))
    return (op == Op::kSin || op == Op::kCos) && sight.Number(0, lane) != 0
               ? std::optional(Rule::kSinPrecision)
               : std::nullopt;
  const double a = sight.Number(0, lane);
  const double b = is_binary ? sight.Number(1, lane) : 1;
  if (std::isnan(a) || std::isnan(b)) return std::nullopt;
  if (op == Op::kDiv && b == 0) return Rule::kDivisionByZero;
  if (std::isnan(result)) return Rule::kNan;
  return std::isfinite(a) && std::isfinite(b) ? std::optional(Rule::kInfinity) : std::nullopt;
}

uint32_t Alternative(Rule rule, const Sight& sight, int lane, int choice) {
  const float ours = Result(sight, lane);
  const auto pick = [&](double first, double second, double third) {
    return InType(sight, choice == 0 ? first : choice == 1 ? second : third);
  };
  switch (rule) {
    case Rule::kDomain: return DomainAlternative(sight, lane, choice);
    case Rule::kDivisionByZero:
    case Rule::kNan:
    case Rule::kInfinity:
      // Low precision saturates instead of overflowing, and has no NaN.
      if (sight.instr().type == ir::Type::kFloat && std::isinf(ours))
        return Bits(std::copysign(FLT_MAX, ours));
      return pick(0, 1, -1);
    case Rule::kNegativeRemainder: {
      const Numbers x = Operands(sight, lane);
      return pick(x[0] - x[1] * std::floor(x[0] / x[1]), std::fmod(std::abs(x[0]), x[1]),
                  std::fmod(x[0] + 0x1p32, std::abs(x[1])));
    }
    case Rule::kUnsetRead: return pick(1, 0.4, -3);
    case Rule::kIndex: return pick(0, sight.probe()->count - 1, 1);
    case Rule::kDivergentDerivative: return pick(0, 1, -1);
    case Rule::kSinPrecision: {
      // What rounding the argument, and a good GPU's own error, come to.
      const double error = 2e-6 + 2.4e-7 * std::abs(sight.Number(0, lane));
      if (choice < 2) return pick(ours + error, ours - error, 0);
      return InType(sight, ours + error * Noise(sight.tile.Arg(sight.value, 0)[lane],
                                                static_cast<uint32_t>(choice)));
    }
    case Rule::kSmoothstepEdges: {
      const Numbers x = Operands(sight, lane);
      return Bits(x[2] <= x[0] ? 0.0f : 1.0f);
    }
    default: return Bits(ours);
  }
}

void RoundDifferently(const Sight& sight, uint32_t attempt) {
  const Op op = sight.instr().op;
  uint32_t* const lanes = sight.tile.Out(sight.value);
  // Each quadrant in turn, and not along a diagonal.
  constexpr float kShifts[] = {1, 2, -1, -2};
  const float shift = kShifts[(attempt + (op == Op::kFragY ? 1 : 0)) % 4];
  for (int i = 0; i < ref::kTileLanes; ++i) {
    const float ours = Result(sight, i);
    if (op == Op::kFragX || op == Op::kFragY || op == Op::kAtan) {
      if (attempt < 4) lanes[i] = Bits(ours + shift / (op == Op::kAtan ? 8192.0f : 4096.0f));
    } else if (op == Op::kAdd || op == Op::kSub || op == Op::kMul || op == Op::kDiv) {
      const double a = sight.Number(0, i);
      const double b = sight.Number(1, i);
      const double exact = op == Op::kAdd   ? a + b
                           : op == Op::kSub ? a - b
                           : op == Op::kMul ? a * b
                                            : a / b;
      if (exact != ours && Noise(lanes[i], attempt) > 0)
        lanes[i] = Bits(std::nextafter(ours, exact > ours ? INFINITY : -INFINITY));
    } else {
      return;
    }
  }
}

HazardText Describe(Rule rule, const Sight& sight, int lane) {
  Numbers numbers = Operands(sight, lane);
  const std::vector<float> x(numbers.begin(), numbers.end());
  const Op op = sight.instr().op;
  const std::string name = sight.probe() != nullptr ? sight.probe()->name
                           : op == Op::kSin         ? "sin"
                           : op == Op::kCos         ? "cos"
                                                    : "exp2";
  const bool is_operator = sight.probe() == nullptr && x.size() == 2;
  const std::string call = is_operator ? fmt::format("{} {} {}", x[0], Symbol(op), x[1])
                                       : fmt::format("{}({})", name, fmt::join(x, ", "));
  switch (rule) {
    case Rule::kDomain: return {call + " is undefined", numbers};
    case Rule::kDivisionByZero:
      return {call + (std::isnan(Result(sight, lane)) ? " divides by zero, and gives NaN"
                                                      : " divides by zero"),
              numbers};
    case Rule::kNan: return {call + " gives NaN", numbers};
    case Rule::kInfinity: return {call + " overflows to infinity", numbers};
    case Rule::kNegativeRemainder:
      return {fmt::format("{} % {} is undefined for a negative operand", numbers[0], numbers[1]),
              numbers};
    case Rule::kUnsetRead:
      return {name == "param" ? "an out parameter is not written"
                              : fmt::format("'{}' is read before it is written", name),
              {}};
    case Rule::kIndex:
      return {fmt::format("index {} is outside '{}', which has {} elements", numbers[0], name,
                          sight.probe()->count),
              numbers};
    case Rule::kDivergentDerivative:
      return {name + "() needs a derivative where neighbouring pixels take another branch", {}};
    case Rule::kSinPrecision: return {"the picture hinges on the last digits of " + call, numbers};
    default: return {call + " is undefined unless its first edge is the lower", numbers};
  }
}

}  // namespace softshade
