#include "shader/passes/passes.h"

namespace softshade::ir {

Program RemoveUnused(const Program& program) {
  std::vector<std::vector<Value>> writes(program.arrays.size());
  std::vector<Value> pending{kAlways};
  for (Value v = 0; v < program.size(); ++v) {
    const Op op = program[v].op;
    if (IsWrite(op)) writes[program[v].imm].push_back(v);
    if (op == Op::kOutput || op == Op::kRepeat || op == Op::kProbe) pending.push_back(v);
  }
  PerValue<bool> used(program.code.size());
  while (!pending.empty()) {
    const Value v = pending.back();
    pending.pop_back();
    if (used[v]) continue;
    used[v] = true;
    pending.push_back(program[v].guard);
    ForEachArg(program[v], [&](Value arg) { pending.push_back(arg); });
    if (program[v].op == Op::kLoad) {
      pending.insert(pending.end(), writes[program[v].imm].begin(), writes[program[v].imm].end());
      writes[program[v].imm].clear();
    }
  }
  std::vector<Value> kept;
  for (Value v = 0; v < program.size(); ++v) {
    if (used[v]) kept.push_back(v);
  }
  return Reordered(program, kept);
}

}  // namespace softshade::ir
