// The state that the parts of the lowering share. Each part has a file of its own.
#pragma once

#include <algorithm>
#include <limits>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "shader/ir/expr.h"
#include "shader/spirv/lower.h"

namespace softshade::spirv {

using ir::Expr;
using ir::Exprs;
using ir::Op;
using ir::Type;
using ir::Value;

// The current value of every scalar of every live variable, by slot.
using Variables = std::vector<Value>;

struct Pointer {
  int array = -1;  // The IR array that holds it; otherwise it is in Variables.
  int slot = 0;    // Its first slot, or its first word in the array.
  Id type = 0;
  std::string name;
  // An index known only at run time adds `offset`, which is one of `choices`.
  std::optional<Expr> offset;
  std::vector<int> choices{0};
};

// One way out of a stretch of code. The ways out of a stretch cover its pixels once each.
struct Exit {
  Expr taken;
  Variables variables;
};
using Exits = std::map<Id, Exit>;  // By the label jumped to.

class Lowering {
 public:
  Lowering(const Module& module, const GlslText& glsl, const Interface& interface,
           const Variant& variant);
  ir::Program Run() &&;

 private:
  static constexpr Id kReturn = 0;       // The label that returning jumps to.
  static constexpr Id kDiscardFlag = 0;  // The pseudo-variable that `discard` sets. It has slot 0.

  // One inlined call.
  struct Frame {
    const Function* function = nullptr;
    std::unordered_map<Id, Exprs> values;
    std::unordered_map<Id, Pointer> pointers;
    Pointer result;
    std::multiset<Id> stops;  // Labels that end the stretch being run.
    int call_line = 0;
  };

  // lower.cc
  void DeclareGlobals();
  Exprs UniformValue(Id type, int& word, int& texture);
  void Spend(size_t steps);
  void Execute(const Instruction& instruction);
  Exprs Get(Id id);
  Exprs Zeros(Id type);
  Expr Make(Value value) { return {&builder_, value}; }
  Expr Float(float value) { return Make(builder_.Float(value)); }
  Expr Int(int value) { return Make(builder_.Int(value)); }
  Expr Bool(bool value) { return Make(builder_.Bool(value)); }
  bool IsProbed() const { return variant_.probes && builder_.line != 0; }
  Value Show(ir::Probe probe, const Exprs& values, Type type = Type::kNone);
  Expr Through(ir::Probe probe, Expr value, Exprs shown = {});
  [[noreturn]] void Refuse(std::string_view construct) const;

  // control_flow.cc
  Exprs Call(Id function, std::span<const Id> arguments);
  Exits RunFrom(Id label);
  Exits RunBlock(const Block& block);
  Exits RunLoop(const Block& header);
  Exits Branch(const Block& block);
  Exits Switch(const Block& block);
  Exits Jump(const Block& from, Id label);
  Exits Leave(Id label) { return {{label, {Bool(true), variables_}}}; }
  Exits Resume(Exits exits, Id label);
  Exits Choose(Expr condition, Exits if_true, Exits if_false);
  Exits Merge(Expr condition, Exits if_true, Exits others);
  void FindWrites(std::span<const Block> blocks, std::set<Id>& written);

  // memory.cc
  void FindArraysForMemory();
  Pointer Allocate(Id variable, Id type);
  const Pointer& PointerOf(Id id) const;
  Pointer AccessChain(const Instruction& instruction);
  Expr ClampIndex(Expr index, int length, const std::string& name);
  Exprs Load(const Pointer& pointer);
  std::optional<Exprs> LoadFromTable(const Pointer& pointer, int count);
  void Store(const Pointer& pointer, const Exprs& value);
  void Clear(const Pointer& pointer);
  void Unset(const Pointer& pointer);
  Exprs Read(const Pointer& pointer);
  void Assign(const Instruction& store);

  // arithmetic.cc and builtins.cc
  std::optional<Exprs> Composite(const Instruction& instruction);
  std::optional<Exprs> Arithmetic(const Instruction& instruction);
  Exprs Builtin(const Instruction& instruction);

  // textures.cc
  std::optional<Exprs> Texture(const Instruction& instruction);
  struct Fetch;
  Fetch ReadFetch(const Instruction& instruction, size_t first_option);
  Exprs Sample(const Fetch& fetch, Expr u, Expr v, Expr lod_x, Expr lod_y);
  Exprs LevelSize(const Fetch& fetch, Expr level);
  Exprs ImplicitLod(const Fetch& fetch, const Exprs& uv);
  Expr Derivative(Op op, Expr value, bool coarse);
  bool IsPartial(Value value);

  const Module& module_;
  const GlslText& glsl_;
  const Interface& interface_;
  const Variant& variant_;
  ir::Builder builder_;
  Variables variables_;
  std::unordered_map<Id, Pointer> globals_;
  std::optional<Pointer> colour_;
  Frame* frame_ = nullptr;
  int nesting_ = 0;
  size_t steps_ = 0;
  int array_words_ = 0;
  bool clear_next_ = false;
  std::set<Id> in_memory_;
  std::map<std::string, int> unset_lines_;  // Where each variable that may be unset is declared.
  std::map<Id, std::set<Id>> writes_of_function_;
  std::map<std::vector<uint32_t>, int> tables_;
  std::set<Value> merges_;      // The Selects that join branches.
  ir::PerValue<bool> partial_;  // See IsPartial.
};

inline Type TypeFor(Scalar scalar) {
  return scalar == Scalar::kFloat  ? Type::kFloat
         : scalar == Scalar::kBool ? Type::kBool
                                   : Type::kInt;
}

}  // namespace softshade::spirv
