// Variables, and pointers into them. Most become plain values, and an index known only at run time
// becomes a chain of Selects. Long constant arrays go to the table, and long written ones to
// memory.
#include <fmt/core.h>

#include "core/limits.h"
#include "shader/spirv/lowering.h"

namespace softshade::spirv {
namespace {

constexpr int kLongestChain = 8;

}  // namespace

void Lowering::FindArraysForMemory() {
  std::set<Id> indexed_types;  // By type, since a callee may index what its caller declares.
  std::map<Id, int> stores;
  for (const auto& [id, function] : module_.functions) {
    for (const Block& block : function.blocks) {
      for (const Instruction& instruction : block.body) {
        if (instruction.code == Code::OpStore) {
          stores[module_.RootOf(instruction[0])] +=
              module_.RootOf(instruction[0]) == instruction[0] ? 1 : 2;
        }
        if (instruction.code != Code::OpAccessChain) continue;
        const Id whole = module_.TypeOf(module_.Definition(instruction[0]).type).element;
        Id type = whole;
        for (const Id index : instruction.operands.subspan(1)) {
          const auto* constant = module_.Constant(index);
          if (constant == nullptr && module_.TypeOf(type).length > kLongestChain)
            indexed_types.insert(whole);
          type = module_.Part(type, constant != nullptr ? constant->front() : 0).first;
        }
      }
    }
  }
  for (const auto& [variable, count] : stores) {
    const Id type = module_.TypeOf(module_.Definition(variable).type).element;
    if (count > 1 && indexed_types.contains(type)) in_memory_.insert(variable);
  }
}

Pointer Lowering::Allocate(Id variable, Id type) {
  Pointer pointer;
  pointer.type = type;
  pointer.name = module_.NameOf(variable);
  const int scalars = module_.TypeOf(type).scalars;
  if (in_memory_.contains(variable)) {
    array_words_ += scalars;
    if (array_words_ > limits::kArrayScalars) {
      Refuse(fmt::format("writing to arrays of over {} numbers in all", limits::kArrayScalars));
    }
    pointer.array = static_cast<int>(builder_.resources().arrays.size());
    builder_.resources().arrays.push_back(scalars);
    Clear(pointer);
  } else {
    pointer.slot = static_cast<int>(variables_.size());
    Spend(static_cast<size_t>(scalars));
    for (const Expr zero : Zeros(type)) variables_.push_back(zero.id);
  }
  return pointer;
}

const Pointer& Lowering::PointerOf(Id id) const {
  const auto global = globals_.find(id);
  return global != globals_.end() ? global->second : frame_->pointers.at(id);
}

Expr Lowering::ClampIndex(Expr index, int length, const std::string& name) {
  return Clamp(Through({ir::Probe::Kind::kIndex, name, length}, index), 0, length - 1);
}

Pointer Lowering::AccessChain(const Instruction& instruction) {
  Pointer pointer = PointerOf(instruction[0]);
  for (const Id index_id : instruction.operands.subspan(1)) {
    const TypeInfo& type = module_.TypeOf(pointer.type);
    const bool is_member = type.kind == TypeInfo::Kind::kStruct;
    const bool is_literal = module_.Constant(index_id) != nullptr;
    Expr index = Get(index_id).front();
    if (!is_literal) index = ClampIndex(index, type.length, pointer.name);
    const std::optional<uint32_t> known = builder_.ConstOf(index.id);
    const auto [part, offset] = module_.Part(pointer.type, known.value_or(1));
    if (variant_.probes) {
      pointer.name += is_member ? "." + module_.MemberName(pointer.type, known.value_or(0))
                      : !known  ? "[]"
                      : type.kind == TypeInfo::Kind::kVector ? std::string{'.', "xyzw"[*known]}
                                                             : fmt::format("[{}]", *known);
    }
    pointer.type = part;
    if (known) {
      pointer.slot += offset;
      continue;
    }
    const Expr step = offset == 1 ? index : index * offset;
    pointer.offset = pointer.offset ? *pointer.offset + step : step;
    Spend(pointer.choices.size() * static_cast<size_t>(type.length));
    std::vector<int> choices;
    for (const int choice : pointer.choices) {
      for (int i = 0; i < type.length; ++i) choices.push_back(choice + i * offset);
    }
    pointer.choices = std::move(choices);
  }
  return pointer;
}

std::optional<Exprs> Lowering::LoadFromTable(const Pointer& pointer, int count) {
  if (!pointer.offset || pointer.choices.size() <= 4) return std::nullopt;
  std::vector<uint32_t> words;
  for (int i = 0; i < pointer.choices.back() + count; ++i) {
    const auto bits = builder_.ConstOf(variables_[static_cast<size_t>(pointer.slot + i)]);
    if (!bits) return std::nullopt;
    words.push_back(*bits);
  }
  std::vector<uint32_t>& table = builder_.resources().table;
  const auto [start, is_new] = tables_.try_emplace(words, table.size());
  if (is_new) table.insert(table.end(), words.begin(), words.end());
  Exprs value = Zeros(pointer.type);
  for (int i = 0; Expr & part : value) {
    part = Make(
        builder_.Emit(Op::kTable, part.type(), {(*pointer.offset + (start->second + i++)).id}));
  }
  return value;
}

Exprs Lowering::Load(const Pointer& pointer) {
  const int count = module_.TypeOf(pointer.type).scalars;
  Exprs value;
  if (pointer.array >= 0) {
    for (const Scalar scalar : module_.ScalarsOf(pointer.type)) {
      const Expr index =
          pointer.offset.value_or(Int(0)) + (pointer.slot + static_cast<int>(value.size()));
      value.push_back(Make(builder_.Emit(Op::kLoad, TypeFor(scalar), {index.id},
                                         static_cast<uint32_t>(pointer.array))));
    }
    return value;
  }
  if (std::optional<Exprs> constants = LoadFromTable(pointer, count)) return *constants;
  for (int i = 0; i < count; ++i) {
    const auto at = [&](int choice) {
      return Make(variables_[static_cast<size_t>(pointer.slot + choice + i)]);
    };
    Expr part = at(0);
    for (size_t k = 1; k < pointer.choices.size(); ++k) {
      part =
          Select(Equal(pointer.offset.value(), pointer.choices[k]), at(pointer.choices[k]), part);
    }
    value.push_back(part);
  }
  return value;
}

void Lowering::Store(const Pointer& pointer, const Exprs& value) {
  Spend(value.size() / 8);
  for (int slot = pointer.slot; const Expr part : value) {
    if (pointer.array >= 0) {
      const Expr index = pointer.offset.value_or(Int(0)) + slot;
      builder_.Emit(Op::kStore, Type::kNone, {index.id, part.id},
                    static_cast<uint32_t>(pointer.array));
    } else {
      for (const int choice : pointer.choices) {
        Value& variable = variables_[static_cast<size_t>(slot + choice)];
        variable = pointer.offset ? Select(Equal(*pointer.offset, choice), part, Make(variable)).id
                                  : part.id;
      }
    }
    ++slot;
  }
}

void Lowering::Clear(const Pointer& pointer) {
  if (pointer.array >= 0) {
    builder_.Emit(Op::kClear, Type::kNone, {}, static_cast<uint32_t>(pointer.array));
  } else {
    Store(pointer, Zeros(pointer.type));
  }
}

// For an observer, a variable holds a mark until it is written, and each read of it is a probe.
void Lowering::Unset(const Pointer& pointer) {
  if (!IsProbed()) return Clear(pointer);
  Exprs marks = Zeros(pointer.type);
  for (Expr& mark : marks) {
    if (mark.type() != Type::kBool) mark = Make(builder_.Const(mark.type(), ir::Probe::kUnsetMark));
  }
  Store(pointer, marks);
  unset_lines_[pointer.name] = builder_.line;
}

Exprs Lowering::Read(const Pointer& pointer) {
  if (pointer.name == kUnsetName) clear_next_ = true;
  if (pointer.name == kZeroName || pointer.name == kUnsetName) return {Float(0)};
  Exprs value = Load(pointer);
  if (unset_lines_.empty()) return value;
  // What an `out` parameter has not written is read when the caller copies it back.
  const auto declared =
      pointer.name == "param"
          ? unset_lines_.begin()
          : unset_lines_.find(pointer.name.substr(0, pointer.name.find_first_of(".[")));
  if (declared == unset_lines_.end()) return value;
  const int line =
      std::exchange(builder_.line, builder_.line != 0 ? builder_.line : declared->second);
  for (Expr& part : value) {
    if (part.type() != Type::kBool)
      part = Through({ir::Probe::Kind::kUnsetRead, pointer.name}, part);
  }
  builder_.line = line;
  return value;
}

void Lowering::Assign(const Instruction& store) {
  const Pointer& pointer = PointerOf(store[0]);
  if (std::exchange(clear_next_, pointer.name == kFreshName)) return Unset(pointer);
  if (clear_next_) return;
  const Exprs value = Get(store[1]);
  Store(pointer, value);
  // glslang names its own temporaries like this.
  if (!variant_.probes || pointer.name.empty() || pointer.name == "param" ||
      pointer.name == "indexable")
    return;
  const bool is_unsigned = module_.TypeOf(pointer.type).scalar == Scalar::kUint;
  for (size_t first = 0; first < value.size(); first += 4) {
    const std::span part =
        std::span(value).subspan(first, std::min<size_t>(4, value.size() - first));
    Show({ir::Probe::Kind::kAssign, pointer.name, static_cast<int>(first), is_unsigned},
         {part.begin(), part.end()});
  }
}

}  // namespace softshade::spirv
