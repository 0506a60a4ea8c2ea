#include "shader/passes/passes.h"
#include "shader/passes/rewriter.h"

namespace softshade::ir {
namespace {

// Node v is instruction v, and the arrays follow the instructions.
using Graph = PerValue<std::vector<Value>>;

// For each node, those that it may be an exact copy of.
Graph FindOriginals(const Program& program) {
  Graph originals(program.code.size() + program.arrays.size());
  for (Value v = 0; v < program.size(); ++v) {
    const Instr& instr = program[v];
    const auto [a, b, c, unused, also_unused] = instr.args;
    const auto array = [&] { return program.size() + static_cast<Value>(instr.imm); };
    if (instr.op == Op::kStore && program[b].type == Type::kFloat) originals[array()].push_back(b);
    if (instr.type != Type::kFloat) continue;
    if (instr.op == Op::kLoad) originals[v] = {array()};
    if (instr.op == Op::kSelect) originals[v] = {b, c};
    if (instr.op == Op::kPhi) originals[v] = {a, b};
    if (instr.op == Op::kResult || instr.op == Op::kProbe) originals[v] = {a};
  }
  return originals;
}

Graph Reversed(const Graph& graph) {
  Graph reversed(graph.size());
  for (Value v = 0; v < graph.count(); ++v) {
    for (const Value other : graph[v]) reversed[other].push_back(v);
  }
  return reversed;
}

PerValue<bool> Reach(const Graph& graph, std::vector<Value> pending) {
  PerValue<bool> reached(graph.size());
  while (!pending.empty()) {
    const Value v = pending.back();
    pending.pop_back();
    if (!reached[v]) pending.insert(pending.end(), graph[v].begin(), graph[v].end());
    reached[v] = true;
  }
  return reached;
}

// Whether the value is bits that no arithmetic made, and so the same on every CPU.
bool IsData(const Program& program, const Instr& instr) {
  if (instr.op != Op::kChannel) return instr.op == Op::kFromBits;
  const Instr& fetch = program[instr.args[0]];
  return fetch.op == Op::kCanvas ? program.float_target : program.sites[fetch.imm].is_float;
}

}  // namespace

Program KeepPackedBits(Program program) {
  std::vector<Value> data;
  std::vector<Value> seen;
  for (Value v = 0; v < program.size(); ++v) {
    if (IsData(program, program[v])) data.push_back(v);
    if (program[v].op == Op::kCanonical) seen.push_back(program[v].args[0]);
  }
  if (data.empty()) return program;
  const Graph originals = FindOriginals(program);
  const PerValue<bool> may_be_data = Reach(Reversed(originals), data);
  std::erase_if(seen, [&](Value v) { return !may_be_data[v]; });
  if (seen.empty()) return program;
  const PerValue<bool> is_seen = Reach(originals, seen);

  Rewriter rewriter(program);
  rewriter.builder.fold_floats = program.probes.empty();
  for (Value v = 1; v < program.size(); ++v) {
    const Instr instr = rewriter.Translate(v);
    if (instr.op == Op::kCanonical && may_be_data[program[v].args[0]]) {
      rewriter.renamed[v] = instr.args[0];
      continue;
    }
    rewriter.Copy(v, instr);
    // A constant NaN is either folded arithmetic, or a probe's mark that must stay as it is.
    const bool is_mark = instr.op == Op::kConst && !program.probes.empty();
    if (is_seen[v] && originals[v].empty() && !may_be_data[v] && !is_mark)
      rewriter.renamed[v] = rewriter.builder.Emit(Op::kCanonical, rewriter.renamed[v]);
  }
  return RemoveUnused(std::move(rewriter.builder).Finish());
}

}  // namespace softshade::ir
