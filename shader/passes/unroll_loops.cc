#include <algorithm>

#include "shader/passes/facts.h"
#include "shader/passes/passes.h"
#include "shader/passes/rewriter.h"

namespace softshade::ir {
namespace {

// In per-pixel instructions: a loop this small is always unrolled, a larger one only if that saves
// work, and all together may add this many. The compiler takes about a second for 3000.
constexpr int kSmallLoop = 150;
constexpr int kLargestLoop = 3000;
constexpr int kAllLoops = 6000;
constexpr int kMostIterations = 64;

// Copies iterations of a loop until its `again` is false, and gives their number. Gives up if that
// is not constant.
std::optional<int> Iterate(const Program& program, Rewriter& rewriter, Value loop, Value repeat) {
  PerValue<Value>& renamed = rewriter.renamed;
  renamed[loop] = renamed[program[loop].guard];
  Value body = loop + 1;
  for (; program[body].op == Op::kPhi; ++body) renamed[body] = renamed[program[body].args[0]];
  // The last iteration of a `for` loop only tests its condition.
  for (int count = 0; count <= kMostIterations; ++count) {
    for (Value v = body; v < repeat; ++v) {
      const Instr instr = rewriter.Translate(v);
      renamed[v] = rewriter.builder.Add(instr);
    }
    const std::optional<uint32_t> again =
        rewriter.builder.ConstOf(renamed[program[repeat].args[0]]);
    if (!again) break;
    if (*again == 0) return std::max(count, 1);
    std::vector<Value> next;
    for (Value phi = loop + 1; phi < body; ++phi) next.push_back(renamed[program[phi].args[1]]);
    std::copy(next.begin(), next.end(), renamed.begin() + loop + 1);
  }
  return std::nullopt;
}

// Stands for a value from outside the loop, and has its rate.
Value StandIn(const Instr& outer, Value number, Rate rate, Builder& builder) {
  if (outer.op == Op::kConst) return builder.Const(outer.type, outer.imm);
  constexpr std::array kByRate{Op::kUniform, Op::kFragX, Op::kFragY, Op::kLoad};
  return builder.Emit(kByRate[static_cast<size_t>(rate)], outer.type, {},
                      static_cast<uint32_t>(number));
}

// Unrolls the loop on trial. Gives the instructions that doing so adds, if it is worth them.
std::optional<int> GrowthIfWorthIt(const Program& program, Facts& facts,
                                   const PerValue<bool>& is_scalar, Value loop, Value repeat) {
  if (repeat - loop > kLargestLoop / 2) return std::nullopt;
  Rewriter trial(program);
  int body_cost = 0;
  for (Value v = loop; v <= repeat; ++v) {
    if (v != loop && program[v].op == Op::kLoop) return std::nullopt;
    // What depends only on the counter is computed once for a span, so costs little as it is.
    if (!is_scalar[v]) body_cost += Info(program[v].op).cost;
    const auto stand_in = [&](Value outer) {
      if (outer < loop && trial.renamed[outer] == kNoValue)
        trial.renamed[outer] = StandIn(program[outer], outer, facts[outer].rate, trial.builder);
    };
    stand_in(program[v].guard);
    ForEachArg(program[v], stand_in);
  }
  const Value first = trial.builder.code().count();
  const std::optional<int> count = Iterate(program, trial, loop, repeat);
  if (!count) return std::nullopt;

  Facts unrolled(trial.builder.program());
  int size = 0;
  int cost = 0;
  for (Value v = first; v < trial.builder.code().count(); ++v) {
    const Instr& instr = trial.builder[v];
    const Rate rate = unrolled[v].rate;
    if (rate != Rate::kFrame) ++size;
    if (rate == Rate::kPixel) cost += Info(instr.op).cost / (unrolled.IsSeparable(v) ? 3 : 1);
  }
  // Both counts include the last iteration, most of which is then found to be unused.
  const bool saves_work = cost * 5 < body_cost * (*count + 1) * 4;
  if (size > kLargestLoop || (size > kSmallLoop && !saves_work)) return std::nullopt;
  return std::max(size * *count / (*count + 1) - (repeat - loop), 0);
}

// Unrolls loops that have none inside. Those that lie deepest in others come first.
Program UnrollInnermost(const Program& program, int& budget) {
  const PerValue<Value> ends = LoopEnds(program);
  std::vector<std::pair<int, Value>> by_depth;
  for (Value v = 1; v < program.size(); ++v) {
    if (ends[v] != kNoValue) by_depth.emplace_back(-LoopDepth(program.code, v), v);
  }
  std::sort(by_depth.begin(), by_depth.end());
  Facts facts(program);
  const PerValue<bool> is_scalar = FindScalars(program);
  PerValue<bool> is_chosen(program.code.size());
  for (const auto& [depth, loop] : by_depth) {
    const std::optional<int> growth =
        budget > 0 ? GrowthIfWorthIt(program, facts, is_scalar, loop, ends[loop]) : std::nullopt;
    is_chosen[loop] = growth && *growth <= budget;
    if (is_chosen[loop]) budget -= *growth;
  }

  Rewriter rewriter(program);
  for (Value v = 1; v < program.size(); ++v) {
    if (!is_chosen[v]) {
      rewriter.Copy(v, rewriter.Translate(v));
      continue;
    }
    Iterate(program, rewriter, v, ends[v]);
    for (v = ends[v]; program[v + 1].op == Op::kResult; ++v)
      rewriter.renamed[v + 1] = rewriter.renamed[program[v + 1].args[0]];
  }
  return RemoveUnused(std::move(rewriter.builder).Finish());
}

}  // namespace

Program UnrollLoops(const Program& program) {
  int budget = kAllLoops;
  return UnrollInnermost(HoistInvariants(UnrollInnermost(program, budget)), budget);
}

}  // namespace softshade::ir
