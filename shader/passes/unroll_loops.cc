#include "shader/passes/passes.h"
#include "shader/passes/rewriter.h"

namespace softshade::ir {
namespace {

// What one loop, and what all loops together, may add. The compiler takes about a second for
// 3000 instructions.
constexpr int kLoopInstructions = 700;
constexpr int kAllInstructions = 2000;

// Copies iterations of a loop until its `again` is false. Gives up, having added only unused
// values, if that is not constant or takes more than `most` iterations.
std::optional<int> Iterate(const Program& program, Rewriter& rewriter, Value loop, Value repeat, int most) {
  PerValue<Value>& renamed = rewriter.renamed;
  renamed[loop] = renamed[program[loop].guard];
  Value body = loop + 1;
  for (; program[body].op == Op::kPhi; ++body) renamed[body] = renamed[program[body].args[0]];
  for (int count = 1; count <= most; ++count) {
    for (Value v = body; v < repeat; ++v) {
      const Instr instr = rewriter.Translate(v);
      renamed[v] = rewriter.builder.Add(instr);
    }
    const std::optional<uint32_t> again = rewriter.builder.ConstOf(renamed[program[repeat].args[0]]);
    if (!again) break;
    if (*again == 0) return count;
    std::vector<Value> next;
    for (Value phi = loop + 1; phi < body; ++phi) next.push_back(renamed[program[phi].args[1]]);
    std::copy(next.begin(), next.end(), renamed.begin() + loop + 1);
  }
  return std::nullopt;
}

// How many iterations the loop has, if that is known and at most `most`.
std::optional<int> CountIterations(const Program& program, Value loop, Value repeat, int most) {
  Rewriter trial(program);
  for (Value v = loop; v <= repeat; ++v) {
    if (v != loop && program[v].op == Op::kLoop) return std::nullopt;
    const auto stand_in = [&](Value outer) {
      if (outer >= loop || trial.renamed[outer] != kNoValue) return;
      const bool is_const = program[outer].op == Op::kConst;
      trial.renamed[outer] = trial.builder.Emit(is_const ? Op::kConst : Op::kUniform, program[outer].type, {},
                                                is_const ? program[outer].imm : static_cast<uint32_t>(outer));
    };
    stand_in(program[v].guard);
    ForEachArg(program[v], stand_in);
  }
  return Iterate(program, trial, loop, repeat, most);
}

// Unrolls the loops that have none inside.
Program UnrollInnermost(const Program& program, int& budget) {
  const PerValue<Value> ends = LoopEnds(program);
  Rewriter rewriter(program);
  for (Value v = 1; v < program.size(); ++v) {
    const Value repeat = ends[v];
    const std::optional<int> count =
        repeat == kNoValue ? std::nullopt
                           // The last iteration of a `for` loop only tests its condition.
                           : CountIterations(program, v, repeat, 1 + std::min(kLoopInstructions, budget) / (repeat - v));
    if (!count) {
      rewriter.Copy(v, rewriter.Translate(v));
      continue;
    }
    budget = std::max(budget - std::max(*count - 2, 0) * (repeat - v), 0);
    Iterate(program, rewriter, v, repeat, *count);
    for (v = repeat; program[v + 1].op == Op::kResult; ++v) {
      rewriter.renamed[v + 1] = rewriter.renamed[program[v + 1].args[0]];
    }
  }
  return RemoveUnused(std::move(rewriter.builder).Finish());
}

}  // namespace

Program UnrollLoops(const Program& program) {
  int budget = kAllInstructions;
  return UnrollInnermost(UnrollInnermost(program, budget), budget);
}

}  // namespace softshade::ir
