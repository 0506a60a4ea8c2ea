#include "shader/ir/builder.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <bit>
#include <cassert>

#include "core/fail.h"
#include "core/limits.h"

namespace softshade::ir {

Builder::Key::Key(const Instr& instr)
    : words{static_cast<uint32_t>(instr.op) << 8 | static_cast<uint32_t>(instr.type), instr.imm} {
  std::copy(instr.args.begin(), instr.args.end(), words.begin() + 2);
}

size_t Builder::KeyHash::operator()(const Key& key) const {
  return XXH3_64bits(key.words.data(), sizeof key.words);
}

Builder::Builder(Resources resources) : program_{std::move(resources), {}}, open_{{kAlways, {}}} {
  Bool(true);
}

Value Builder::Float(float value) { return Const(Type::kFloat, std::bit_cast<uint32_t>(value)); }

Value Builder::Emit(Op op, Value a, Value b) {
  assert(program_[a].type == Info(op).operand && (b == kNoValue) == (Info(op).arity == 1));
  return Emit(op, Info(op).result, {a, b});
}

Value Builder::Emit(Op op, Type type, std::initializer_list<Value> args, uint32_t imm) {
  Instr instr{.op = op, .type = type, .imm = imm, .guard = guard, .line = line};
  std::copy(args.begin(), args.end(), instr.args.begin());
  return Add(instr);
}

Value Builder::Select(Value condition, Value a, Value b) {
  return Emit(Op::kSelect, program_[a].type, {condition, a, b});
}

std::optional<uint32_t> Builder::ConstOf(Value v) const {
  if (program_[v].op != Op::kConst) return std::nullopt;
  return program_[v].imm;
}

bool Builder::IsFloat(Value v, float value) const {
  return ConstOf(v) == std::bit_cast<uint32_t>(value);
}

Value Builder::Add(Instr instr) {
  const Op op = instr.op;
  if (op == Op::kConst || op == Op::kUniform || op == Op::kFragX || op == Op::kFragY) {
    instr.guard = kAlways;
  }
  if (const std::optional<Value> folded = Fold(instr)) return *folded;
  if (!IsPure(op) && op != Op::kWithin) return Append(instr);
  const auto [known, is_new] = known_.try_emplace(Key(instr), kNoValue);
  if (is_new || !Encloses(program_.code, program_[known->second].guard, instr.guard)) {
    known->second = Append(instr);
  }
  return known->second;
}

Value Builder::Append(const Instr& instr) {
  if (program_.size() >= limits::kOperations) {
    Fail("the shader grows past the limit of {} operations when its functions are inlined",
         limits::kOperations);
  }
  const Value v = program_.size();
  program_.code.push_back(instr);
  if (instr.op == Op::kLoop) {
    open_.push_back({v, {v}});
    return v;
  }
  const Value loop = LoopOf(program_.code, instr.guard);
  const auto home = std::find_if(open_.rbegin(), open_.rend(),
                                 [&](const OpenLoop& open) { return open.loop == loop; });
  assert(home != open_.rend());
  home->body.push_back(v);
  if (instr.op == Op::kRepeat) {
    const std::vector<Value> body = std::move(open_.back().body);
    open_.pop_back();
    open_.back().body.insert(open_.back().body.end(), body.begin(), body.end());
  }
  return v;
}

Value Builder::Logic(Op op, const Instr& at, Value a, Value b) {
  return Add({op, Type::kBool, {a, b, kNoValue, kNoValue, kNoValue}, 0, at.guard, at.line});
}

std::optional<Value> Builder::Fold(const Instr& instr) {
  const auto [a, b, c, d, e] = instr.args;
  if (instr.op == Op::kSelect) return FoldSelect(instr);
  if (instr.op == Op::kWithin && b == kAlways) return a;
  if (instr.op == Op::kTable && ConstOf(a))
    return Const(instr.type, program_.table[program_[a].imm]);
  if (!IsLaneOp(instr.op)) return std::nullopt;
  const bool constant = ConstOf(a) && (b == kNoValue || ConstOf(b));
  if (!constant) return FoldLogic(instr);
  if (!fold_floats && instr.type == Type::kFloat && instr.op != Op::kNeg) return std::nullopt;
  uint32_t result = 0;
  Info(instr.op).apply(&result, &program_[a].imm, &program_[b == kNoValue ? a : b].imm, 1);
  // A constant NaN would look like one that arithmetic made, whose bits are not kept.
  if (instr.op == Op::kFromBits && (result & 0x7fffffff) > 0x7f800000) return std::nullopt;
  return Const(instr.type, result);
}

std::optional<Value> Builder::FoldSelect(const Instr& select) {
  const auto [condition, a, b, d, e] = select.args;
  if (a == b) return a;
  if (const auto known = ConstOf(condition)) return *known != 0 ? a : b;
  if (program_[condition].op == Op::kNot) {
    Instr swapped = select;
    swapped.args = {program_[condition].args[0], b, a, kNoValue, kNoValue};
    return Add(swapped);
  }
  if (select.type != Type::kBool) return std::nullopt;
  if (a == kAlways || a == condition) return Logic(Op::kOr, select, condition, b);
  if (ConstOf(b) == 0U || b == condition) return Logic(Op::kAnd, select, condition, a);
  if (b == kAlways) return Logic(Op::kOr, select, Logic(Op::kNot, select, condition), a);
  if (ConstOf(a) == 0U) return Logic(Op::kAnd, select, Logic(Op::kNot, select, condition), b);
  return std::nullopt;
}

std::optional<Value> Builder::FoldLogic(const Instr& instr) {
  const Value a = instr.args[0];
  const Value b = instr.args[1];
  const auto negates = [&](Value x, Value y) {
    return program_[x].op == Op::kNot && program_[x].args[0] == y;
  };
  if (instr.op == Op::kNot && program_[a].op == Op::kNot) return program_[a].args[0];
  if (instr.op != Op::kAnd && instr.op != Op::kOr) return std::nullopt;
  const bool is_or = instr.op == Op::kOr;
  if (a == b) return a;
  if (negates(a, b) || negates(b, a)) return Bool(is_or);
  if (const auto known = ConstOf(a)) return (*known != 0) == is_or ? a : b;
  if (const auto known = ConstOf(b)) return (*known != 0) == is_or ? b : a;
  return std::nullopt;
}

Program Builder::Finish() && {
  assert(open_.size() == 1);
  return Reordered(std::move(program_), open_.front().body);
}

}  // namespace softshade::ir
