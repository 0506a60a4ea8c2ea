#include "simd/emit/outline.h"

#include <algorithm>

#include "shader/ir/lifetimes.h"

namespace softshade::simd {
namespace {

using ir::Op;
using ir::Value;
using Kind = Node::Kind;

class Outliner {
 public:
  Outliner(const ir::Program& program, const Layout& layout, Outline& outline)
      : program_(program),
        layout_(layout),
        outline_(outline),
        nodes_(outline.nodes),
        ends_(ir::LoopEnds(program)),
        defined_in_(program.code.size()),
        scope_of_uses_(program.code.size()),
        escapes_(program.code.size()),
        epochs_(program.code.size()) {
    nodes_.emplace_back();
    outline_.homes.resize(program.code.size());
  }

  void Run() {
    for (Value v = 1; v < program_.size(); ++v) {
      if (layout_.IsPerPixel(v)) Place(v);
      epochs_[v] = outline_.stages;
    }
    ChooseHomes();
    AssignArrays();
  }

 private:
  Value LoopOf(Value v) const { return ir::LoopOf(program_.code, program_[v].guard); }
  bool InStage(size_t node) const { return nodes_[node].kind >= Kind::kStage; }

  size_t Add(Kind kind, Value value, size_t parent) {
    nodes_.push_back({kind, value, parent, {}, {}});
    nodes_[parent].children.push_back(nodes_.size() - 1);
    return nodes_.size() - 1;
  }

  void LeaveStage() {
    while (InStage(current_)) current_ = nodes_[current_].parent;
  }

  // Moves to the scope of `guard`, closing and opening tests on the way.
  void Enter(Value guard) {
    if (!InStage(current_)) {
      current_ = Add(Kind::kStage, nodes_[current_].value, current_);
      ++outline_.stages;
    }
    while (!ir::Encloses(program_.code, nodes_[current_].value, guard))
      current_ = nodes_[current_].parent;
    std::vector<Value> path;
    for (Value g = guard; g != nodes_[current_].value; g = program_[g].guard) path.push_back(g);
    for (auto g = path.rbegin(); g != path.rend(); ++g) {
      Use(TestOf(program_, layout_, *g), current_);
      current_ = Add(Kind::kGuard, *g, current_);
    }
  }

  size_t CommonScope(size_t a, size_t b) const {
    while (a != b) (a > b ? a : b) = nodes_[std::max(a, b)].parent;
    return a;
  }

  void Define(Value v, size_t scope) {
    defined_in_[v] = scope;
    scope_of_uses_[v] = scope;
  }

  void Use(Value v, size_t scope) {
    if (v == ir::kNoValue || !layout_.IsPerPixel(v)) return;
    scope_of_uses_[v] = CommonScope(scope_of_uses_[v], scope);
    if (!ir::Encloses(program_.code, program_[v].guard, nodes_[scope].value)) escapes_[v] = true;
  }

  void Place(Value v) {
    const ir::Instr& instr = program_[v];
    if (instr.op == Op::kPhi || instr.op == Op::kResult) return;
    if (instr.op == Op::kLoop) return OpenLoop(v);
    if (instr.op == Op::kRepeat) return CloseLoop(v);
    // Every block must have read a shared array before it changes.
    if (layout_.is_scalar[v] && ir::IsWrite(instr.op)) LeaveStage();
    if (layout_.is_scalar[v]) return PlaceBeforeStage(v);
    if (instr.op == Op::kSample) return PlaceFetch(v);
    Enter(instr.guard);
    Add(Kind::kInstr, v, current_);
    Define(v, current_);
    ir::ForEachArg(instr, [&](Value arg) { Use(arg, current_); });
    if (ir::IsWrite(instr.op)) Use(instr.guard, current_);
  }

  // A scalar is computed once for the span, whatever its guard.
  void PlaceBeforeStage(Value v) {
    size_t loop = current_;
    while (InStage(loop)) loop = nodes_[loop].parent;
    Add(Kind::kInstr, v, loop);
    std::vector<size_t>& children = nodes_[loop].children;
    if (InStage(current_)) std::swap(children.back(), children[children.size() - 2]);
    Define(v, loop);
  }

  void PlaceFetch(Value v) {
    const ir::Instr& instr = program_[v];
    const bool is_separable = layout_.fetches.at(v).u_slot >= 0;
    const bool is_always = instr.guard == LoopOf(v) && (instr.args[ir::kDirect] == ir::kNoValue ||
                                                        instr.args[ir::kDirect] == ir::kAlways);
    if (!is_separable || !is_always) {
      // Fetches in a row all ask in the stage before the first.
      const std::vector<size_t>& siblings = nodes_[current_].children;
      const auto before = std::find_if(siblings.rbegin(), siblings.rend(), [&](size_t node) {
        return nodes_[node].kind != Kind::kFetch;
      });
      if (!InStage(current_) && before != siblings.rend() && nodes_[*before].kind == Kind::kStage)
        current_ = *before;
      Enter(LoopOf(v));
      Add(Kind::kAsk, v, current_);
      Use(instr.guard, current_);
      ir::ForEachArg(instr, [&](Value arg) { Use(arg, current_); });
    }
    LeaveStage();
    Add(Kind::kFetch, v, current_);
    outline_.homes[v].kind = Home::Kind::kArray;
    Define(v, current_);
  }

  void OpenLoop(Value loop) {
    Enter(LoopOf(loop));
    Add(Kind::kEnter, loop, current_);
    Use(program_[loop].guard, current_);
    for (Value phi = loop + 1; program_[phi].op == Op::kPhi; ++phi)
      Use(program_[phi].args[0], current_);
    LeaveStage();
    current_ = Add(Kind::kLoop, loop, current_);
    const auto carry = [&](Value v, size_t scope) {
      Define(v, scope);
      if (!layout_.is_scalar[v]) outline_.homes[v].kind = Home::Kind::kArray;
    };
    carry(loop, current_);
    for (Value phi = loop + 1; program_[phi].op == Op::kPhi; ++phi) carry(phi, current_);
    for (Value result = ends_[loop] + 1; program_[result].op == Op::kResult; ++result)
      carry(result, nodes_[current_].parent);
  }

  void CloseLoop(Value repeat) {
    const Value loop = program_[repeat].guard;
    Enter(loop);
    Add(Kind::kIterate, loop, current_);
    Use(program_[repeat].args[0], current_);
    for (Value phi = loop + 1; program_[phi].op == Op::kPhi; ++phi)
      Use(program_[phi].args[1], current_);
    for (Value result = repeat + 1; program_[result].op == Op::kResult; ++result)
      Use(program_[result].args[0], current_);
    LeaveStage();
    current_ = nodes_[current_].parent;
  }

  void ChooseHomes() {
    for (Value v = 1; v < program_.size(); ++v) {
      Home& home = outline_.homes[v];
      if (home.kind == Home::Kind::kArray) continue;
      const size_t scope = scope_of_uses_[v];
      if (scope == defined_in_[v]) continue;
      home.kind = InStage(scope) ? Home::Kind::kDeclared : Home::Kind::kArray;
      if (home.kind == Home::Kind::kDeclared) {
        nodes_[scope].zeroes.push_back(v);
      } else if (escapes_[v]) {
        size_t stage = defined_in_[v];
        while (nodes_[stage].kind != Kind::kStage) stage = nodes_[stage].parent;
        nodes_[stage].zeroes.push_back(v);
      }
    }
  }

  // An array is free again once the stage of its last use, and the fetches after that, are over.
  void AssignArrays() {
    const ir::PerValue<ir::Interval> lives = ir::Lifetimes(program_);
    std::map<std::string_view, std::vector<Value>> by_type;
    for (Value v = 1; v < program_.size(); ++v) {
      if (outline_.homes[v].kind == Home::Kind::kArray)
        by_type[BlockType(program_, v)].push_back(v);
    }
    for (const auto& [type, values] : by_type) {
      std::vector<ir::Interval> intervals;
      for (const Value v : values)
        intervals.push_back({epochs_[lives[v].first], epochs_[lives[v].last]});
      const std::vector<int> slots = ir::AssignSlots(intervals);
      for (size_t i = 0; i < values.size(); ++i) outline_.homes[values[i]].slot = slots[i];
      outline_.array_counts[type] = *std::max_element(slots.begin(), slots.end()) + 1;
    }
    const int first = outline_.array_counts["F"];
    std::map<int, int> used_in_epoch;
    for (const auto& [fetch, info] : layout_.fetches) {
      if (info.u_slot >= 0 || layout_.is_scalar[fetch]) continue;
      int& used = used_in_epoch[epochs_[fetch]];
      outline_.coordinate_slots[fetch] = first + used;
      used += program_.sites[program_[fetch].imm].mipmaps ? 4 : 2;
      outline_.array_counts["F"] = std::max(outline_.array_counts["F"], first + used);
    }
  }

  const ir::Program& program_;
  const Layout& layout_;
  Outline& outline_;
  std::vector<Node>& nodes_;
  const ir::PerValue<Value> ends_;
  size_t current_ = 0;
  ir::PerValue<size_t> defined_in_;
  // The innermost node that holds its definition and all its uses.
  ir::PerValue<size_t> scope_of_uses_;
  ir::PerValue<bool> escapes_;  // It is read where it may have been skipped.
  ir::PerValue<int> epochs_;    // How many stages had begun by each instruction.
};

}  // namespace

Outline::Outline(const ir::Program& program, const Layout& layout) {
  Outliner(program, layout, *this).Run();
}

int Outline::BlocksOffStack() const {
  constexpr int kMostOnStack = 128;  // 256 KiB.
  int blocks = 0;
  for (const auto& [type, count] : array_counts) blocks += count * BlocksIn(type);
  return blocks > kMostOnStack ? blocks : 0;
}

int BlocksIn(std::string_view type) { return type == "FloatTexel" ? 4 : type == "Texel" ? 2 : 1; }

Value TestOf(const ir::Program& program, const Layout& layout, Value guard) {
  const Value condition = program[guard].args[1];
  return layout.is_scalar[condition] ? condition : guard;
}

std::string_view BlockType(const ir::Program& program, Value v) {
  const ir::Instr& instr = program[v];
  if (instr.type != ir::Type::kTexel)
    return instr.type == ir::Type::kFloat ? "F" : instr.type == ir::Type::kInt ? "I" : "M";
  const bool is_float =
      instr.op == Op::kCanvas ? program.float_target : program.sites[instr.imm].is_float;
  return is_float ? "FloatTexel" : "Texel";
}

}  // namespace softshade::simd
