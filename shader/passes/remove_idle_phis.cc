#include <utility>

#include "shader/passes/passes.h"

namespace softshade::ir {

// Starts by assuming that no loop changes any Phi, and retracts until nothing contradicts it.
Program RemoveIdlePhis(const Program& program) {
  PerValue<bool> changes(program.code.size());
  PerValue<Value> same(program.code.size());  // The first value that each is equal to.
  for (bool retracted = true; std::exchange(retracted, false);) {
    for (Value v = 0; v < program.size(); ++v) {
      const Op op = program[v].op;
      const auto [a, b, c, unused, also_unused] = program[v].args;
      same[v] = v;
      if (op == Op::kPhi && !changes[v]) same[v] = same[a];
      if (op == Op::kSelect && same[b] == same[c]) same[v] = same[b];
      if (op == Op::kResult && same[a] < program[b].guard) same[v] = same[a];
    }
    for (Value v = 0; v < program.size(); ++v) {
      if (program[v].op == Op::kPhi && !changes[v] && same[program[v].args[1]] != same[v])
        changes[v] = retracted = true;
    }
  }
  Program lean = program;
  for (Instr& instr : lean.code) {
    for (Value& arg : instr.args) {
      if (arg != kNoValue) arg = same[arg];
    }
  }
  return RemoveUnused(lean);
}

}  // namespace softshade::ir
