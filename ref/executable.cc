#include <algorithm>

#include "ref/interpreter.h"
#include "shader/ir/lifetimes.h"

namespace softshade::ref {

using ir::Op;
using ir::Value;

Executable::Executable(ir::Program source)
    : program(std::move(source)), registers(program.code.size()) {
  ir::PerValue<ir::Interval> lives = ir::Lifetimes(program);
  ir::PerValue<bool> escapes(program.code.size());
  for (Value v = 0; v < program.size(); ++v) {
    ir::ForEachArg(program[v], [&](Value arg) {
      if (!ir::Encloses(program.code, program[arg].guard, program[v].guard)) escapes[arg] = true;
    });
  }
  ir::PerValue<size_t> step_of(program.code.size());
  for (Value v = 0; v < program.size(); ++v) {
    const ir::Instr& instr = program[v];
    if (instr.op == Op::kConst || instr.op == Op::kUniform) {
      once.push_back(v);
      lives[v] = {0, program.size()};
      continue;
    }
    step_of[v] = steps.size();
    const int cost = instr.op == Op::kRepeat ? ir::IterationCost(program, instr.guard, v) : 0;
    steps.push_back({v, &ir::Info(instr.op), escapes[v], cost, step_of[instr.guard]});
  }

  for (const int width : {1, 4}) {
    std::vector<Value> values;
    std::vector<ir::Interval> intervals;
    for (Value v = 0; v < program.size(); ++v) {
      if ((program[v].type == ir::Type::kTexel) != (width == 4)) continue;
      values.push_back(v);
      intervals.push_back(lives[v]);
    }
    const int first = register_count;
    const std::vector<int> slots = ir::AssignSlots(intervals);
    for (size_t i = 0; i < values.size(); ++i) {
      registers[values[i]] = first + slots[i] * width;
      register_count = std::max(register_count, registers[values[i]] + width);
    }
  }
}

const Executable& Executables::For(const ShaderKey& key) {
  auto found = known_.find(key);
  if (found == known_.end()) found = known_.emplace(key, key.first->Lower(key.second)).first;
  return found->second;
}

}  // namespace softshade::ref
