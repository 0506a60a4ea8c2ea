#include "simd/emit/pixel_function.h"

#include <fmt/format.h>

#include <algorithm>

#include "simd/emit/expressions.h"

namespace softshade::simd {
namespace {

using ir::Op;
using ir::Value;
using Kind = Node::Kind;

class PixelPrinter {
 public:
  PixelPrinter(const ir::Program& program, const Layout& layout, const Outline& outline,
               CodeText& code)
      : program_(program),
        layout_(layout),
        outline_(outline),
        code_(code),
        spell_(program, layout, outline, ir::Rate::kPixel),
        ends_(ir::LoopEnds(program)) {
    for (Value v = 0; v < program.size(); ++v) {
      if (program[v].op == Op::kLoop) loops_.push_back(v);
    }
  }

  void Function() {
    code_.Line("void PerPixel(Span& span) {{");
    code_.Line("const uint32_t* const frame = span.frame;");
    code_.Line("const uint32_t* const rows = span.rows;");
    code_.Line("Blocks in0 = span.blocks;  // Those not yet finished.");
    for (int number = 0; const auto& [fetch, info] : layout_.fetches) {
      const std::string known =
          info.u_slot >= 0 && DirectOf(fetch) != ir::kNoValue ? spell_.Known(DirectOf(fetch)) : "";
      if (!known.empty())
        code_.Line("if (in0 = FetchKnown(span, {}, in0, {}); in0 == 0) return;", number, known);
      ++number;
    }
    if (!loops_.empty()) code_.Line("PerBlock<int64_t> spent = {{}};");
    for (int first = ArrayWords(program_); const auto& [type, count] : outline_.array_counts) {
      if (outline_.BlocksOffStack() > 0) {
        code_.Line("PerBlock<{0}>* const {0}_arrays = OffStack<{0}>(span, {1});", type, first);
      } else if (count > 0) {
        code_.Line("PerBlock<{0}> {0}_arrays[{1}];", type, count);
      }
      first += count * BlocksIn(type);
    }
    for (Value v = 1; v < program_.size(); ++v) {
      const Home& home = outline_.homes[v];
      if (home.kind == Home::Kind::kArray)
        code_.Line("{0}* const kept{1} = {0}_arrays[{2}];", spell_.TypeOf(v), v, home.slot);
    }
    Children(outline_.nodes.front());
    code_.Line("}}");
  }

 private:
  std::string Read(Value v) const { return spell_.Read(v); }
  std::string ReadBlock(Value v) const { return spell_.ReadBlock(v); }
  Value LoopOf(Value v) const { return ir::LoopOf(program_.code, program_[v].guard); }
  Value DirectOf(Value fetch) const { return program_[fetch].args[ir::kDirect]; }

  std::string Test(const char* quantifier, Value mask) const {
    return layout_.is_scalar[mask] ? Read(mask) : fmt::format("{}({})", quantifier, Read(mask));
  }

  // Those of a loop's Phis or Results that are scalars, or those that are not.
  std::vector<Value> Carried(Value loop, Op op, bool scalars) const {
    std::vector<Value> values;
    for (Value v = (op == Op::kPhi ? loop : ends_[loop]) + 1; program_[v].op == op; ++v) {
      if (layout_.is_scalar[v] == scalars) values.push_back(v);
    }
    return values;
  }

  void Children(const Node& node) {
    for (const Value v : node.zeroes) {
      if (outline_.homes[v].kind == Home::Kind::kArray) {
        code_.Line("kept{}[b] = {{}};", v);
      } else {
        code_.Line("{} v{}{{}};", spell_.TypeOf(v), v);
      }
    }
    for (const size_t index : node.children) {
      const Node& child = outline_.nodes[index];
      switch (child.kind) {
        case Kind::kStage: Stage(child); break;
        case Kind::kGuard: Guard(child); break;
        case Kind::kLoop: Loop(child); break;
        case Kind::kEnter: EnterLoop(child.value); break;
        case Kind::kIterate: Iterate(child.value); break;
        case Kind::kAsk: Ask(child.value); break;
        case Kind::kFetch: Fetch(child.value); break;
        default: Instruction(child.value);
      }
    }
  }

  void Close(const Node& scope) {
    for (const size_t child : scope.children) {
      if (outline_.nodes[child].kind == Kind::kInstr)
        spell_.at_hand.erase(outline_.nodes[child].value);
    }
    code_.Line("}}");
  }

  void Stage(const Node& stage) {
    std::string directs;
    for (const size_t index : stage.children) {
      const Node& child = outline_.nodes[index];
      if (child.kind == Kind::kEnter) code_.Line("Blocks in{} = 0;", child.value);
      if (child.kind != Kind::kAsk) continue;
      code_.Line("Blocks wanted{0} = 0, direct{0} = 0;", child.value);
      asked_.insert(child.value);
      if (DirectOf(child.value) != ir::kNoValue) directs += fmt::format(" | direct{}", child.value);
    }
    code_.Line("for (const int b : Each(in{})) {{", stage.value);
    if (!layout_.column_slots.empty())
      code_.Line("const uint32_t* const columns = ColumnsOf(span, b, {});",
                 layout_.column_slots.size());
    Children(stage);
    Close(stage);
    // No other fetch is needed for a block that one fetch finishes.
    if (!directs.empty()) code_.Line("in0 &= ~({});", directs.substr(3));
  }

  // Every lane runs what is inside, or none does. Select sorts them out afterwards.
  void Guard(const Node& guard) {
    code_.Line("if ({}) {{", Test("Any", TestOf(program_, layout_, guard.value)));
    Children(guard);
    Close(guard);
  }

  void Instruction(Value v) {
    const ir::Instr& instr = program_[v];
    code_.From(instr.line);
    if (instr.op == Op::kCanvas && DirectOf(v) != ir::kNoValue) {
      code_.Line("if ({}) {{", Test("All", DirectOf(v)));
      code_.Line("in0 &= ~Bit(b);  // The canvas stays as it is.");
      code_.Line("continue;");
      code_.Line("}}");
    }
    if (instr.type == ir::Type::kNone) {
      code_.Line("{};", spell_.Compute(v));
    } else if (outline_.homes[v].kind == Home::Kind::kDeclared) {
      code_.Line("v{} = {};", v, spell_.Compute(v));
    } else {
      code_.Line("const {} v{} = {};", spell_.TypeOf(v), v, spell_.Compute(v));
      if (outline_.homes[v].kind != Home::Kind::kArray) return;
      code_.Line("kept{0}[b] = v{0};", v);
      spell_.at_hand.insert(v);
    }
  }

  void Ask(Value fetch) {
    const ir::Instr& instr = program_[fetch];
    const bool is_guarded = instr.guard != LoopOf(fetch);
    if (is_guarded) code_.Line("if ({}) {{", Test("Any", instr.guard));
    code_.Line("wanted{} |= Bit(b);", fetch);
    if (DirectOf(fetch) != ir::kNoValue)
      code_.Line("direct{} |= BitIf({}, b);", fetch, Test("All", DirectOf(fetch)));
    for (size_t i = 0; const std::string& array : CoordinateArrays(fetch))
      code_.Line("{}[b] = {};", array, ReadBlock(instr.args[i++]));
    if (is_guarded) code_.Line("}}");
  }

  std::vector<std::string> CoordinateArrays(Value fetch) const {
    std::vector<std::string> arrays;
    const auto first = outline_.coordinate_slots.find(fetch);
    if (first == outline_.coordinate_slots.end()) return arrays;
    for (int i = 0; i < (program_.sites[program_[fetch].imm].mipmaps ? 4 : 2); ++i)
      arrays.push_back(fmt::format("F_arrays[{}]", first->second + i));
    return arrays;
  }

  void Fetch(Value v) {
    code_.From(program_[v].line);
    const bool is_direct = DirectOf(v) != ir::kNoValue;
    const std::string direct = !is_direct           ? "0"
                               : asked_.contains(v) ? fmt::format("direct{}", v)
                                                    : "in0";
    std::string wanted = fmt::format("in{}", LoopOf(v));
    if (asked_.contains(v)) wanted = fmt::format("(wanted{} & {}) | {}", v, wanted, direct);
    code_.Line("Fetch(span, {}, {{{}}}, {}, {}, kept{});", layout_.NumberOf(v),
               fmt::join(CoordinateArrays(v), ", "), wanted, direct, v);
    if (direct == "in0") code_.Line("return;");
  }

  std::string Overruns(Value loop) const {
    const auto number = std::lower_bound(loops_.begin(), loops_.end(), loop) - loops_.begin();
    return fmt::format("Overruns(span, spent[b], {}, n{}, {})",
                       ir::IterationCost(program_, loop, ends_[loop]), loop, number);
  }

  // All next values are read before any is assigned, since one may be another's Phi.
  void AdvancePhis(Value loop, bool scalars) {
    const std::vector<Value> phis = Carried(loop, Op::kPhi, scalars);
    for (const Value phi : phis)
      code_.Line("const {} next{} = {};", spell_.TypeOf(phi), phi, Read(program_[phi].args[1]));
    for (const Value phi : phis) code_.Line("{} = next{};", Read(phi), phi);
  }

  void EnterLoop(Value loop) {
    code_.Line("if ({}) {{", Test("Any", program_[loop].guard));
    code_.Line("in{} |= Bit(b);", loop);
    code_.Line("{} = {};", Read(loop), ReadBlock(program_[loop].guard));
    for (const Value phi : Carried(loop, Op::kPhi, /*scalars=*/false))
      code_.Line("{} = {};", Read(phi), ReadBlock(program_[phi].args[0]));
    code_.Line("}}");
    for (const Value result : Carried(loop, Op::kResult, /*scalars=*/false))
      code_.Line("{} = {{}};", Read(result));
  }

  void Loop(const Node& node) {
    const Value loop = node.value;
    code_.From(program_[loop].line);
    for (const Value phi : Carried(loop, Op::kPhi, /*scalars=*/true))
      code_.Line("{} v{} = {};", spell_.TypeOf(phi), phi, Read(program_[phi].args[0]));
    const std::vector<Value> results = Carried(loop, Op::kResult, /*scalars=*/true);
    for (const Value result : results) code_.Line("{} v{}{{}};", spell_.TypeOf(result), result);
    code_.Line("for (int n{0} = 1; in{0} != 0; ++n{0}) {{", loop);
    Children(node);
    for (const Value result : results)
      code_.Line("v{} = {};", result, Read(program_[result].args[0]));
    AdvancePhis(loop, /*scalars=*/true);
    code_.Line("}}");
  }

  void Iterate(Value loop) {
    const Value again = program_[ends_[loop]].args[0];
    const std::vector<Value> results = Carried(loop, Op::kResult, /*scalars=*/false);
    if (layout_.is_scalar[again]) {
      // All lanes leave together.
      code_.Line("if (!{} || {}) {{", Read(again), Overruns(loop));
      code_.Line("in{} &= ~Bit(b);", loop);
      for (const Value result : results)
        code_.Line("{} = {};", Read(result), ReadBlock(program_[result].args[0]));
      code_.Line("}}");
    } else {
      // A lane that has left keeps computing, but no longer updates its results.
      for (const Value result : results)
        code_.Line("{0} = Select({1}, {2}, {0});", Read(result), Read(loop),
                   ReadBlock(program_[result].args[0]));
      code_.Line("const M stay = And({}, {});", Read(loop), Read(again));
      code_.Line("in{} &= ~BitIf({} | !Any(stay), b);", loop, Overruns(loop));
    }
    AdvancePhis(loop, /*scalars=*/false);
    if (!layout_.is_scalar[again]) code_.Line("{} = stay;", Read(loop));
  }

  const ir::Program& program_;
  const Layout& layout_;
  const Outline& outline_;
  CodeText& code_;
  Expressions spell_;
  const ir::PerValue<Value> ends_;
  std::vector<Value> loops_;
  std::set<Value> asked_;
};

}  // namespace

void EmitPixelFunction(const ir::Program& program, const Layout& layout, const Outline& outline,
                       CodeText& code) {
  PixelPrinter(program, layout, outline, code).Function();
}

}  // namespace softshade::simd
