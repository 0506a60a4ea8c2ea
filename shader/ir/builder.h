#pragma once

#include <optional>
#include <unordered_map>
#include <vector>

#include "shader/ir/program.h"

namespace softshade::ir {

// Makes a program in order. It folds constants and trivial logic, and reuses a value that is
// already at hand, which keeps inlined code from swelling. None of that changes a result.
class Builder {
 public:
  explicit Builder(Resources resources = {});

  // Adds `instr` to the innermost open loop that its guard lies in. May return an older value.
  Value Add(Instr instr);

  // These use the current guard and line.
  Value Emit(Op op, Value a, Value b = kNoValue);  // A lane op.
  Value Emit(Op op, Type type, std::initializer_list<Value> args, uint32_t imm = 0);
  Value Select(Value condition, Value a, Value b);
  Value Within(Value condition) { return Emit(Op::kWithin, Type::kBool, {guard, condition}); }

  Value Const(Type type, uint32_t bits) { return Emit(Op::kConst, type, {}, bits); }
  Value Float(float value);
  Value Int(int32_t value) { return Const(Type::kInt, static_cast<uint32_t>(value)); }
  Value Bool(bool value) { return Const(Type::kBool, value ? ~0U : 0U); }

  // For the operands that may be defined later than their user.
  void SetNext(Value phi, Value next) { program_.code[phi].args[1] = next; }
  void SetDirect(Value fetch, Value direct) { program_.code[fetch].args[kDirect] = direct; }

  const Instr& operator[](Value v) const { return program_[v]; }
  const PerValue<Instr>& code() const { return program_.code; }
  const Program& program() const { return program_; }
  Resources& resources() { return program_; }
  std::optional<uint32_t> ConstOf(Value v) const;
  bool IsFloat(Value v, float value) const;

  Program Finish() &&;

  Value guard = kAlways;
  int line = 0;
  bool fold_floats = true;  // Off when an observer must see where each NaN is born.

 private:
  struct Key {
    explicit Key(const Instr& instr);
    bool operator==(const Key&) const = default;
    std::array<uint32_t, 7> words;
  };
  struct KeyHash {
    size_t operator()(const Key& key) const;
  };
  struct OpenLoop {
    Value loop;
    std::vector<Value> body;
  };

  std::optional<Value> Fold(const Instr& instr);
  std::optional<Value> FoldSelect(const Instr& select);
  std::optional<Value> FoldLogic(const Instr& instr);
  Value Logic(Op op, const Instr& at, Value a, Value b = kNoValue);
  Value Append(const Instr& instr);

  Program program_;
  std::vector<OpenLoop> open_;  // The first stands for the whole program.
  std::unordered_map<Key, Value, KeyHash> known_;
};

}  // namespace softshade::ir
