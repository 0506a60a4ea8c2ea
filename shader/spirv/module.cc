#define SPV_ENABLE_UTILITY_CODE
#include "shader/spirv/module.h"

#include "core/fail.h"
#include "core/limits.h"
#include "shader/glsl_text.h"

namespace softshade::spirv {
namespace {

using Kind = TypeInfo::Kind;

std::string StringAt(std::span<const uint32_t> words) {
  return WithoutRenaming(reinterpret_cast<const char*>(words.data()));
}

std::string UnsupportedImage(const Instruction& image, const TypeInfo& texel) {
  switch (static_cast<spv::Dim>(image[1])) {
    case spv::Dim::Dim2D: break;
    case spv::Dim::Cube: return "a cube map (samplerCube)";
    case spv::Dim::Dim3D: return "a volume texture (sampler3D)";
    default: return "a sampler that is not 2D";
  }
  if (image[2] != 0) return "a shadow sampler";
  if (image[3] != 0) return "a texture array (sampler2DArray)";
  if (image[4] != 0) return "a multisample texture";
  return texel.scalar == Scalar::kFloat ? "" : "an integer sampler (isampler2D, usampler2D)";
}

}  // namespace

Module::Module(std::vector<uint32_t> words) : words_(std::move(words)) {
  constexpr size_t kHeaderWords = 5;
  definitions_.resize(words_.at(3));
  Function* function = nullptr;
  int line = 0;
  for (size_t at = kHeaderWords; at < words_.size(); at += words_[at] >> spv::WordCountShift) {
    Instruction instruction;
    instruction.code = static_cast<Code>(words_[at] & spv::OpCodeMask);
    std::span<const uint32_t> rest(&words_[at] + 1, (words_[at] >> spv::WordCountShift) - 1);
    bool has_id = false;
    bool has_type = false;
    spv::HasResultAndType(instruction.code, &has_id, &has_type);
    if (has_type) instruction.type = rest[0];
    if (has_id) instruction.id = rest[has_type ? 1 : 0];
    instruction.operands = rest.subspan((has_type ? 1U : 0U) + (has_id ? 1U : 0U));
    instruction.line = line;
    if (has_id) definitions_[instruction.id] = instruction;

    if (instruction.code == Code::OpLine) {
      line = static_cast<int>(instruction[1]);
    } else if (instruction.code == Code::OpFunction) {
      function = &functions[instruction.id];
      function->result_type = instruction.type;
    } else if (instruction.code == Code::OpFunctionEnd) {
      function = nullptr;
    } else if (function != nullptr) {
      AddToFunction(instruction, *function);
    } else {
      Declare(instruction);
    }
  }
}

void Module::AddToFunction(const Instruction& instruction, Function& function) {
  switch (instruction.code) {
    case Code::OpFunctionParameter: function.parameters.push_back(instruction); break;
    case Code::OpVariable: function.variables.push_back(instruction); break;
    case Code::OpLabel:
      function.block_of[instruction.id] = function.blocks.size();
      function.blocks.push_back({instruction.id, {}, {}});
      break;
    case Code::OpSelectionMerge:
    case Code::OpLoopMerge: function.blocks.back().merge = instruction; break;
    case Code::OpPhi: function.variables.push_back(instruction); [[fallthrough]];
    default: function.blocks.back().body.push_back(instruction);
  }
}

void Module::Declare(const Instruction& instruction) {
  const auto& operands = instruction.operands;
  switch (instruction.code) {
    case Code::OpEntryPoint: entry = operands[1]; break;
    case Code::OpName: names_[operands[0]] = StringAt(operands.subspan(1)); break;
    case Code::OpMemberName:
      member_names_[{operands[0], operands[1]}] = StringAt(operands.subspan(2));
      break;
    case Code::OpDecorate:
      if (static_cast<spv::Decoration>(operands[1]) == spv::Decoration::BuiltIn) {
        built_ins[operands[0]] = static_cast<spv::BuiltIn>(operands[2]);
      }
      break;
    case Code::OpVariable: globals.push_back(instruction); break;
    case Code::OpConstantTrue: constants_[instruction.id] = {~0U}; break;
    case Code::OpConstant: constants_[instruction.id] = {operands[0]}; break;
    case Code::OpConstantFalse:
    case Code::OpConstantNull:
    case Code::OpUndef:
      constants_[instruction.id].resize(static_cast<size_t>(TypeOf(instruction.type).scalars));
      break;
    case Code::OpConstantComposite: {
      std::vector<uint32_t> bits;
      for (const Id part : operands) {
        bits.insert(bits.end(), constants_.at(part).begin(), constants_.at(part).end());
      }
      constants_[instruction.id] = std::move(bits);
      break;
    }
    default:
      if (instruction.code >= Code::OpTypeVoid && instruction.code <= Code::OpTypeFunction) {
        DeclareType(instruction);
      }
  }
}

void Module::DeclareType(const Instruction& instruction) {
  TypeInfo type;
  const auto repeat = [&](Kind kind, uint32_t length) {
    const TypeInfo& element = TypeOf(instruction[0]);
    if (int64_t{length} * element.scalars > limits::kArrayScalars) {
      Fail("an array of {} elements is past the limit of {} numbers", length,
           limits::kArrayScalars);
    }
    const int count = static_cast<int>(length);
    type = {kind, element.scalar,          instruction[0],     count,
            {},   element.scalars * count, element.unsupported};
  };
  const auto single = [&](Kind kind, Scalar scalar, std::string unsupported) {
    type = {kind, scalar, 0, 0, {}, 1, std::move(unsupported)};
  };
  switch (instruction.code) {
    case Code::OpTypeBool: single(Kind::kScalar, Scalar::kBool, ""); break;
    case Code::OpTypeInt:
      single(Kind::kScalar, instruction[1] != 0 ? Scalar::kInt : Scalar::kUint, "");
      break;
    case Code::OpTypeFloat:
      single(Kind::kScalar, Scalar::kFloat, instruction[0] == 32 ? "" : "double precision");
      break;
    case Code::OpTypeVector: repeat(Kind::kVector, instruction[1]); break;
    case Code::OpTypeMatrix: repeat(Kind::kMatrix, instruction[1]); break;
    case Code::OpTypeArray: repeat(Kind::kArray, constants_.at(instruction[1]).front()); break;
    case Code::OpTypeImage:
      single(Kind::kSampler, Scalar::kInt, UnsupportedImage(instruction, TypeOf(instruction[0])));
      break;
    case Code::OpTypeSampledImage: type = TypeOf(instruction[0]); break;
    case Code::OpTypeStruct:
      type.kind = Kind::kStruct;
      type.members.assign(instruction.operands.begin(), instruction.operands.end());
      for (const Id member : type.members) {
        type.scalars += TypeOf(member).scalars;
        if (type.scalars > limits::kArrayScalars) {
          Fail("a struct is past the limit of {} numbers", limits::kArrayScalars);
        }
      }
      break;
    case Code::OpTypePointer:
      type.kind = Kind::kPointer;
      type.element = instruction[1];
      break;
    default: break;
  }
  types_[instruction.id] = std::move(type);
}

std::string Module::NameOf(Id id) const {
  const auto name = names_.find(id);
  return name == names_.end() ? "" : name->second;
}

std::string Module::MemberName(Id type, size_t member) const {
  return member_names_.at({type, member});
}

const std::vector<uint32_t>* Module::Constant(Id id) const {
  const auto constant = constants_.find(id);
  return constant == constants_.end() ? nullptr : &constant->second;
}

std::vector<Scalar> Module::ScalarsOf(Id type) const {
  const TypeInfo& info = TypeOf(type);
  if (info.kind != Kind::kStruct && info.kind != Kind::kArray) {
    return std::vector<Scalar>(static_cast<size_t>(info.scalars), info.scalar);
  }
  std::vector<Scalar> scalars;
  const auto append = [&](Id part, int times) {
    const std::vector<Scalar> more = ScalarsOf(part);
    for (int i = 0; i < times; ++i) scalars.insert(scalars.end(), more.begin(), more.end());
  };
  if (info.kind == Kind::kArray) append(info.element, info.length);
  for (const Id member : info.members) append(member, 1);
  return scalars;
}

std::pair<Id, int> Module::Part(Id type, uint32_t index) const {
  const TypeInfo& info = TypeOf(type);
  if (info.kind != Kind::kStruct) {
    return {info.element, static_cast<int>(index) * TypeOf(info.element).scalars};
  }
  int offset = 0;
  for (uint32_t i = 0; i < index; ++i) offset += TypeOf(info.members[i]).scalars;
  return {info.members[index], offset};
}

Id Module::RootOf(Id pointer) const {
  while (definitions_[pointer].code == Code::OpAccessChain) pointer = definitions_[pointer][0];
  return pointer;
}

}  // namespace softshade::spirv
