#include "simd/emit/expressions.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

namespace softshade::simd {
namespace {

using ir::Op;
using ir::Rate;
using ir::Type;
using ir::Value;

constexpr int kLongOp = 20;
constexpr size_t kLongOpsInline = 40;

}  // namespace

int ArrayWords(const ir::Program& program) {
  return std::accumulate(program.arrays.begin(), program.arrays.end(), 0);
}

bool IsOpaque(const ir::Program& program) {
  const ir::Instr& alpha = program[program.code.back().args[3]];
  return !program.float_target && alpha.op == Op::kConst &&
         alpha.imm == std::bit_cast<uint32_t>(1.0f);
}

Expressions::Expressions(const ir::Program& program, const Layout& layout, const Outline& outline,
                         Rate rate)
    : program_(program), layout_(layout), outline_(outline), rate_(rate) {
  // Only the per-pixel function gains from inlining, and most where loops are deepest.
  std::vector<std::pair<int, Value>> by_depth;
  for (Value v = 0; v < program.size(); ++v) {
    if (layout.rates[v] != rate || !ir::IsLaneOp(program[v].op) ||
        ir::Info(program[v].op).cost < kLongOp)
      continue;
    by_depth.emplace_back(layout.is_scalar[v] ? 0 : -ir::LoopDepth(program.code, v), v);
  }
  std::sort(by_depth.begin(), by_depth.end());
  for (size_t i = rate == Rate::kPixel ? kLongOpsInline : 0; i < by_depth.size(); ++i)
    out_of_line_.insert(by_depth[i].second);
}

std::string_view Expressions::TypeOf(Value v) const {
  if (!layout_.is_scalar[v] || program_[v].type == Type::kTexel) return BlockType(program_, v);
  return program_[v].type == Type::kFloat ? "float"
         : program_[v].type == Type::kInt ? "uint32_t"
                                          : "bool";
}

std::string Expressions::Constant(const ir::Instr& instr) const {
  if (instr.type == Type::kBool) return instr.imm != 0 ? "true" : "false";
  if (instr.type == Type::kInt)
    return instr.imm < 4096 ? fmt::format("{}U", instr.imm) : fmt::format("{:#x}U", instr.imm);
  const auto number = std::bit_cast<float>(instr.imm);
  if (!std::isfinite(number)) return fmt::format("scalar::FromBits({:#x}U)", instr.imm);
  const std::string digits = fmt::format("{}", number);
  return digits + (digits.find_first_of(".e") == std::string::npos ? ".0f" : "f");
}

std::string Expressions::Read(Value v) const {
  if (program_[v].op == Op::kConst) return Constant(program_[v]);
  const Rate rate = layout_.rates[v];
  if (rate == rate_) {
    const bool in_array = outline_.homes[v].kind == Home::Kind::kArray && !at_hand.contains(v);
    return in_array ? fmt::format("kept{}[b]", v) : fmt::format("v{}", v);
  }
  if (rate == Rate::kFrame)
    return fmt::format("Frame<{}>(frame, {})", TypeOf(v), layout_.frame_slots.at(v));
  if (rate == Rate::kRow)
    return fmt::format("Row<{}>(rows, {})", TypeOf(v), layout_.row_slots.at(v));
  return fmt::format("Column<{}>(columns, {})", TypeOf(v), layout_.column_slots.at(v));
}

std::string Expressions::ReadBlock(Value v) const {
  return layout_.is_scalar[v] ? fmt::format("{}({})", BlockType(program_, v), Read(v)) : Read(v);
}

std::string Expressions::LaneOp(Value v) const {
  const ir::Instr& instr = program_[v];
  const ir::OpInfo& info = ir::Info(instr.op);
  if (!info.spelling.empty())
    return fmt::format(fmt::runtime(info.spelling), Read(instr.args[0]), Read(instr.args[1]));
  const bool is_scalar = layout_.is_scalar[v];
  const bool is_shift = instr.op == Op::kShl || instr.op == Op::kShr || instr.op == Op::kSar;
  std::vector<std::string> operands;
  ir::ForEachArg(instr, [&](Value arg) {
    operands.push_back(is_scalar || (is_shift && !operands.empty()) ? Read(arg) : ReadBlock(arg));
  });
  const std::string name = fmt::format("{}{}", is_scalar ? "scalar::" : "", info.name);
  return fmt::format("{}({})", out_of_line_.contains(v) ? "Call<" + name + ">" : name,
                     fmt::join(operands, ", "));
}

// Blocks take turns with one copy of the arrays, unless there are stages to interleave them.
std::string Expressions::ArrayOf(const ir::Instr& instr) const {
  const int first =
      std::accumulate(program_.arrays.begin(), program_.arrays.begin() + instr.imm, 0);
  const bool has_copies = outline_.stages > 1 && !layout_.shared_arrays.contains(instr.imm);
  return fmt::format("Array(span, {}{}, {})",
                     has_copies ? fmt::format("b * {} + ", ArrayWords(program_)) : "", first,
                     program_.arrays[instr.imm]);
}

// The pixels that a write is for. A scalar stands outside the tests of its guards, but in its loop.
std::string Expressions::MaskOf(Value write) const {
  Value guard = program_[write].guard;
  if (!layout_.is_scalar[write]) return ReadBlock(guard);
  std::string conditions = "true";
  for (; program_[guard].op == Op::kWithin; guard = program_[guard].guard)
    conditions += " && " + Read(program_[guard].args[1]);
  return fmt::format("M({})", conditions);
}

std::string Expressions::FromWord(Value v, const std::string& word) const {
  return fmt::format("{}FromWord<{}>({})", layout_.is_scalar[v] ? "scalar::" : "", TypeOf(v), word);
}

std::string Expressions::Known(Value v, int depth) const {
  constexpr int kDeepest = 6;
  const ir::Instr& instr = program_[v];
  const Rate rate = layout_.rates[v];
  if (rate == Rate::kFrame) return fmt::format("KnownFrame({})", Read(v));
  if (rate == Rate::kRow) return fmt::format("KnownRow(rows, {})", layout_.row_slots.at(v));
  if (rate == Rate::kColumn)
    return layout_.column_slots.at(v) < 64
               ? fmt::format("span.known[{}]", layout_.column_slots.at(v))
               : "";
  if (depth == kDeepest || (instr.op != Op::kSelect && ir::Info(instr.op).operand != Type::kBool))
    return "";
  std::vector<std::string> operands;
  bool shows_any = false;
  ir::ForEachArg(instr, [&](Value arg) {
    const std::string known = Known(arg, depth + 1);
    shows_any = shows_any || !known.empty();
    operands.push_back(known.empty() ? "Known()" : known);
  });
  return shows_any ? fmt::format("{}({})", ir::Info(instr.op).name, fmt::join(operands, ", ")) : "";
}

std::string Expressions::Compute(Value v) const {
  const ir::Instr& instr = program_[v];
  const auto [a, b, c, d, direct] = instr.args;
  // In a table's function the other axis does not vary, and neighbouring lanes are other quads.
  const char* const coarse = instr.imm != 0 && rate_ == Rate::kPixel ? "Coarse" : "";
  switch (instr.op) {
    case Op::kUniform: return FromWord(v, fmt::format("uniforms[{}]", instr.imm));
    case Op::kFragX: return "FragX(x)";
    case Op::kFragY: return "FragY(y)";
    case Op::kSelect:
      if (layout_.is_scalar[v]) return fmt::format("{} ? {} : {}", Read(a), Read(b), Read(c));
      if (layout_.is_scalar[a])
        return fmt::format("{} ? {} : {}", Read(a), ReadBlock(b), ReadBlock(c));
      return fmt::format("Select({}, {}, {})", Read(a), ReadBlock(b), ReadBlock(c));
    case Op::kWithin:
      return a == ir::kAlways ? ReadBlock(b) : fmt::format("And({}, {})", Read(a), ReadBlock(b));
    case Op::kTable: return FromWord(v, fmt::format("Table(kTable, {})", Read(a)));
    case Op::kLoad:
      return FromWord(v, fmt::format("{}.Get{}({})", ArrayOf(instr),
                                     layout_.is_scalar[v] ? "One" : "", Read(a)));
    case Op::kStore:
      return fmt::format("{}.Set({}, Word({}), {})", ArrayOf(instr), Read(a), ReadBlock(b),
                         MaskOf(v));
    case Op::kClear: return fmt::format("{}.Clear({})", ArrayOf(instr), MaskOf(v));
    case Op::kDiffX: return fmt::format("{}DiffX({})", coarse, ReadBlock(a));
    case Op::kDiffY: return fmt::format("{}DiffY({})", coarse, ReadBlock(a));
    case Op::kCanvas: return program_.float_target ? "FloatCanvas(span, b)" : "Canvas(span, b)";
    case Op::kSample:
      return fmt::format("FetchOne<{}>({}fetchers[{}], {}, {}, {}, {})", TypeOf(v),
                         rate_ == Rate::kPixel ? "span." : "", layout_.NumberOf(v), Read(a),
                         Read(b), Read(c), Read(d));
    case Op::kChannel:
      return fmt::format("{}Channel({}, {})", layout_.is_scalar[v] ? "One" : "", Read(a),
                         instr.imm);
    case Op::kOutput:
      if (IsOpaque(program_))
        return fmt::format("OpaqueOutput(span, b, {}, {}, {})", ReadBlock(a), ReadBlock(b),
                           ReadBlock(c));
      return fmt::format("{}Output(span, b, {}, {}, {}, {})", program_.float_target ? "Float" : "",
                         ReadBlock(a), ReadBlock(b), ReadBlock(c), ReadBlock(d));
    default: return LaneOp(v);
  }
}

}  // namespace softshade::simd
