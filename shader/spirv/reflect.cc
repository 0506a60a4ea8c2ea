#include "shader/spirv/reflect.h"

#include <fmt/core.h>

#include <bit>
#include <set>

#include "core/fail.h"
#include "core/limits.h"

namespace softshade::spirv {
namespace {

using Kind = TypeInfo::Kind;

std::string TypeName(const Module& module, const TypeInfo& type) {
  constexpr std::array kScalars{"float", "int", "uint", "bool"};
  constexpr std::array kPrefixes{"", "i", "u", "b"};
  const auto scalar = static_cast<size_t>(type.scalar);
  switch (type.kind) {
    case Kind::kVector: return fmt::format("{}vec{}", kPrefixes[scalar], type.length);
    case Kind::kMatrix: {
      const int rows = module.TypeOf(type.element).length;
      return fmt::format("mat{}", type.length) +
             (rows == type.length ? "" : fmt::format("x{}", rows));
    }
    case Kind::kArray:
      return fmt::format("{}[{}]", TypeName(module, module.TypeOf(type.element)), type.length);
    default: return kScalars[scalar];
  }
}

double NumberOf(uint32_t bits, Scalar scalar) {
  switch (scalar) {
    case Scalar::kFloat: return std::bit_cast<float>(bits);
    case Scalar::kInt: return static_cast<int32_t>(bits);
    case Scalar::kUint: return bits;
    default: return bits != 0 ? 1 : 0;
  }
}

// `initial` points at the initialiser's scalars, if there is one.
void List(const Module& module, const std::string& name, Id type_id, const uint32_t* initial,
          bool used, Interface& interface) {
  const TypeInfo& type = module.TypeOf(type_id);
  if (interface.uniform_words + std::ssize(interface.textures) + type.scalars >
      limits::kArrayScalars)
    Fail("the uniforms are past the limit of {} numbers", limits::kArrayScalars);
  const auto list_part = [&](uint32_t i, const std::string& part_name) {
    const auto [part, offset] = module.Part(type_id, i);
    List(module, part_name, part, initial != nullptr ? initial + offset : nullptr, used, interface);
  };
  if (type.kind == Kind::kSampler) {
    interface.textures.push_back({name, used && type.unsupported.empty()});
  } else if (type.kind == Kind::kStruct) {
    for (uint32_t i = 0; i < type.members.size(); ++i) {
      list_part(i, (name.empty() ? "" : name + ".") + module.MemberName(type_id, i));
    }
  } else if (type.kind == Kind::kArray && module.TypeOf(type.element).kind >= Kind::kArray) {
    for (int i = 0; i < type.length; ++i) {
      list_part(static_cast<uint32_t>(i), fmt::format("{}[{}]", name, i));
    }
  } else {
    Uniform uniform{name, TypeName(module, type), type.scalar, interface.uniform_words, {}};
    for (int i = 0; i < type.scalars; ++i) {
      uniform.initial.push_back(initial != nullptr ? NumberOf(initial[i], type.scalar) : 0);
    }
    interface.uniform_words += type.scalars;
    interface.uniforms.push_back(std::move(uniform));
  }
}

}  // namespace

Interface Reflect(const Module& module) {
  Interface interface;
  std::set<Id> used;
  for (const auto& [id, function] : module.functions) {
    for (const Block& block : function.blocks) {
      for (const Instruction& instruction : block.body) {
        if (instruction.code == Code::OpKill) interface.discards = true;
        if (instruction.code == Code::OpLoad || instruction.code == Code::OpFunctionCall) {
          for (const Id operand : instruction.operands) used.insert(module.RootOf(operand));
        }
      }
    }
  }
  for (const Instruction& variable : module.globals) {
    if (!IsUniform(variable)) continue;
    const auto* initial = variable.operands.size() > 1 ? module.Constant(variable[1]) : nullptr;
    List(module, module.NameOf(variable.id), module.TypeOf(variable.type).element,
         initial != nullptr ? initial->data() : nullptr, used.contains(variable.id), interface);
  }
  return interface;
}

}  // namespace softshade::spirv
