#pragma once

#include "shader/ir/builder.h"

namespace softshade::ir {

// Copies a program into a builder, for a pass to change instructions on the way.
class Rewriter {
 public:
  explicit Rewriter(const Program& source)
      : builder(source), renamed(source.code.size(), kNoValue), source_(source) {
    renamed[kAlways] = kAlways;
  }

  // Instruction `v` in the new program's terms. Points the builder at its guard and line.
  Instr Translate(Value v) {
    Instr instr = source_[v];
    if (instr.op == Op::kPhi) instr.args[1] = kNoValue;
    for (Value& arg : instr.args) {
      if (arg != kNoValue) arg = renamed[arg];
    }
    builder.guard = instr.guard = renamed[instr.guard];
    builder.line = instr.line;
    return instr;
  }

  // Adds `instr` in place of `v`.
  void Copy(Value v, const Instr& instr) {
    renamed[v] = builder.Add(instr);
    if (instr.op != Op::kRepeat) return;
    for (Value phi = source_[v].guard + 1; source_[phi].op == Op::kPhi; ++phi) {
      builder.SetNext(renamed[phi], renamed[source_[phi].args[1]]);
    }
  }

  Builder builder;
  PerValue<Value> renamed;

 private:
  const Program& source_;
};

}  // namespace softshade::ir
