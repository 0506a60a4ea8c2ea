#include "shader/spirv/lower.h"

#include <fmt/core.h>

#include "core/limits.h"
#include "shader/passes/passes.h"
#include "shader/spirv/blend.h"
#include "shader/spirv/lowering.h"

namespace softshade::spirv {

Lowering::Lowering(const Module& module, const GlslText& glsl, const Interface& interface,
                   const Variant& variant)
    : module_(module), glsl_(glsl), interface_(interface), variant_(variant) {
  builder_.fold_floats = !variant.probes;
  builder_.resources().float_target = variant.float_target;
}

ir::Program Lowering::Run() && {
  variables_ = {builder_.Bool(false)};
  FindArraysForMemory();
  DeclareGlobals();
  Call(module_.entry, {});
  if (!colour_) glsl_.FailAt({}, "the shader has no colour output");
  Exprs colour = Load(*colour_);
  if (colour.front().type() != Type::kFloat) glsl_.FailAt({}, "an integer output is not supported");
  while (colour.size() < 4) colour.push_back(Float(colour.size() == 3 ? 1.0f : 0.0f));
  EmitOutput(colour, Make(variables_[kDiscardFlag]), variant_);
  return ir::KeepPackedBits(ir::RemoveUnused(std::move(builder_).Finish()));
}

Exprs Lowering::UniformValue(Id type, int& word, int& texture) {
  const TypeInfo& info = module_.TypeOf(type);
  if (info.kind == TypeInfo::Kind::kSampler) return {Int(texture++)};
  if (info.kind == TypeInfo::Kind::kScalar) {
    const int index = word++;
    if (std::binary_search(variant_.ones.begin(), variant_.ones.end(), index)) return {Float(1)};
    return {
        Make(builder_.Emit(Op::kUniform, TypeFor(info.scalar), {}, static_cast<uint32_t>(index)))};
  }
  Exprs value;
  const size_t parts = std::max(info.members.size(), static_cast<size_t>(info.length));
  for (uint32_t i = 0; i < parts; ++i) {
    const Exprs part = UniformValue(module_.Part(type, i).first, word, texture);
    value.insert(value.end(), part.begin(), part.end());
  }
  return value;
}

void Lowering::DeclareGlobals() {
  int word = 0;
  int texture = 0;
  for (const Instruction& variable : module_.globals) {
    const Id type = module_.TypeOf(variable.type).element;
    const Pointer& pointer = globals_[variable.id] = Allocate(variable.id, type);
    const auto built_in = module_.built_ins.find(variable.id);
    if (IsUniform(variable)) {
      Store(pointer, UniformValue(type, word, texture));
    } else if (built_in != module_.built_ins.end()) {
      if (built_in->second == spv::BuiltIn::FragCoord) {
        Store(pointer, {Make(builder_.Emit(Op::kFragX, Type::kFloat, {})),
                        Make(builder_.Emit(Op::kFragY, Type::kFloat, {})), Float(0.5f), Float(1)});
      } else if (built_in->second == spv::BuiltIn::FrontFacing) {
        Store(pointer, {Bool(true)});
      }
    } else if (StorageOf(variable) == spv::StorageClass::Output) {
      if (colour_) glsl_.FailAt({}, "more than one colour output is not supported");
      colour_ = pointer;
    } else if (variable.operands.size() > 1) {
      Store(pointer, Get(variable[1]));
    }
  }
}

Exprs Lowering::Zeros(Id type) {
  Exprs zeros;
  for (const Scalar scalar : module_.ScalarsOf(type)) {
    zeros.push_back(Make(builder_.Const(TypeFor(scalar), 0)));
  }
  return zeros;
}

Exprs Lowering::Get(Id id) {
  const std::vector<uint32_t>* bits = module_.Constant(id);
  if (bits == nullptr) return frame_->values.at(id);
  Exprs value;
  for (const Scalar scalar : module_.ScalarsOf(module_.Definition(id).type)) {
    value.push_back(Make(builder_.Const(TypeFor(scalar), (*bits)[value.size()])));
  }
  return value;
}

// Counts work that may add no instruction, as in a huge call tree that folds away.
void Lowering::Spend(size_t steps) {
  steps_ += steps;
  if (steps_ > size_t{8} * limits::kOperations)
    Refuse(fmt::format("growing past {} operations by inlining", limits::kOperations));
}

void Lowering::Execute(const Instruction& instruction) {
  // Our wrapper's helpers count as part of the line that calls them.
  builder_.line = glsl_.OriginOf(instruction.line).file >= 0 ? instruction.line : frame_->call_line;
  const TypeInfo* type = instruction.type != 0 ? &module_.TypeOf(instruction.type) : nullptr;
  if (type != nullptr && !type->unsupported.empty()) Refuse(type->unsupported);
  Spend(1 + static_cast<size_t>(type != nullptr ? type->scalars : 0));

  std::optional<Exprs> value;
  switch (instruction.code) {
    case Code::OpAccessChain: frame_->pointers[instruction.id] = AccessChain(instruction); return;
    case Code::OpStore: Assign(instruction); return;
    case Code::OpLoad: value = Read(PointerOf(instruction[0])); break;
    case Code::OpPhi: value = Load(PointerOf(instruction.id)); break;
    case Code::OpUndef: value = Zeros(instruction.type); break;
    case Code::OpFunctionCall: value = Call(instruction[0], instruction.operands.subspan(1)); break;
    case Code::OpExtInst: value = Builtin(instruction); break;
    default:
      value = Composite(instruction);
      if (!value) value = Texture(instruction);
      if (!value) value = Arithmetic(instruction);
      if (!value) Refuse(fmt::format("SPIR-V opcode {}", static_cast<int>(instruction.code)));
  }
  frame_->values[instruction.id] = std::move(*value);
}

Value Lowering::Show(ir::Probe probe, const Exprs& values, Type type) {
  if (!IsProbed()) return ir::kNoValue;
  ir::Instr instr{.op = Op::kProbe, .type = type, .guard = builder_.guard, .line = builder_.line};
  for (size_t i = 0; i < values.size(); ++i) instr.args.at(i) = values[i].id;
  instr.imm = static_cast<uint32_t>(builder_.resources().probes.size());
  builder_.resources().probes.push_back(std::move(probe));
  return builder_.Add(instr);
}

// `value` by way of a probe, so that an observer can follow it from here.
Expr Lowering::Through(ir::Probe probe, Expr value, Exprs shown) {
  if (!IsProbed()) return value;
  shown.insert(shown.begin(), value);
  return Make(Show(std::move(probe), shown, value.type()));
}

void Lowering::Refuse(std::string_view construct) const {
  glsl_.FailAt(glsl_.OriginOf(builder_.line), fmt::format("{} is not supported", construct));
}

ir::Program Lower(const Module& module, const GlslText& glsl, const Interface& interface,
                  const Variant& variant) {
  return Lowering(module, glsl, interface, variant).Run();
}

}  // namespace softshade::spirv
