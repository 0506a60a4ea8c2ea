#include "shader/ir/program.h"

#include <fmt/core.h>

#include <bit>
#include <cassert>

namespace softshade::ir {
namespace {

int Depth(const PerValue<Instr>& code, Value guard) {
  int depth = 0;
  for (; guard != kAlways; guard = code[guard].guard) ++depth;
  return depth;
}

}  // namespace

Value LoopOf(const PerValue<Instr>& code, Value guard) {
  while (guard != kAlways && code[guard].op != Op::kLoop) guard = code[guard].guard;
  return guard;
}

int LoopDepth(const PerValue<Instr>& code, Value v) {
  int depth = 0;
  while ((v = LoopOf(code, code[v].guard)) != kAlways) ++depth;
  return depth;
}

bool Encloses(const PerValue<Instr>& code, Value outer, Value inner) {
  if (outer == kAlways) return true;
  while (inner != kAlways && inner != outer) inner = code[inner].guard;
  return inner == outer;
}

Value CommonGuard(const PerValue<Instr>& code, Value a, Value b) {
  if (a == b) return a;
  int deeper = Depth(code, a) - Depth(code, b);
  for (; deeper > 0; --deeper) a = code[a].guard;
  for (; deeper < 0; ++deeper) b = code[b].guard;
  while (a != b) {
    a = code[a].guard;
    b = code[b].guard;
  }
  return a;
}

bool IsPure(Op op) {
  switch (op) {
    case Op::kConst:
    case Op::kUniform:
    case Op::kFragX:
    case Op::kFragY:
    case Op::kSelect:
    case Op::kTable:
    case Op::kDiffX:
    case Op::kDiffY:
    case Op::kSample:
    case Op::kCanvas:
    case Op::kChannel: return true;
    default: return IsLaneOp(op);
  }
}

PerValue<Value> LoopEnds(const Program& program) {
  PerValue<Value> ends(program.code.size(), kNoValue);
  for (Value v = 0; v < program.size(); ++v) {
    if (program[v].op == Op::kRepeat) ends[program[v].guard] = v;
  }
  return ends;
}

int IterationCost(const Program& program, Value loop, Value repeat) {
  // The floor stands for the overhead of an iteration, which dominates an empty loop.
  int cost = 16;
  int depth = 0;
  for (Value v = loop + 1; v < repeat; ++v) {
    if (program[v].op == Op::kLoop) ++depth;
    if (depth == 0) cost += Info(program[v].op).cost;
    if (program[v].op == Op::kRepeat) --depth;
  }
  return cost;
}

Program Reordered(Program program, const std::vector<Value>& order) {
  PerValue<Value> renamed(program.code.size(), kNoValue);
  PerValue<Instr> code;
  code.reserve(order.size());
  for (const Value v : order) {
    renamed[v] = code.count();
    code.push_back(program[v]);
  }
  for (Instr& instr : code) {
    instr.guard = renamed[instr.guard];
    assert(instr.guard != kNoValue);
    for (Value& arg : instr.args) {
      if (arg == kNoValue) continue;
      arg = renamed[arg];
      assert(arg != kNoValue);
    }
  }
  program.code = std::move(code);
  return program;
}

std::string Listing(const Program& program) {
  std::string text;
  for (Value v = 1; v < program.size(); ++v) {
    const Instr& instr = program[v];
    text += fmt::format("v{} = {}", v, Info(instr.op).name);
    ForEachArg(instr, [&](Value arg) { text += fmt::format(" v{}", arg); });
    if (instr.op == Op::kConst && instr.type == Type::kFloat) {
      text += fmt::format(" {}", std::bit_cast<float>(instr.imm));
    } else if (instr.op == Op::kConst || instr.imm != 0) {
      text += fmt::format(" #{}", static_cast<int32_t>(instr.imm));
    }
    if (instr.guard != kAlways) text += fmt::format(" if v{}", instr.guard);
    text += '\n';
  }
  return text;
}

}  // namespace softshade::ir
