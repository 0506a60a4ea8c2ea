// SPIR-V as glslang writes it, indexed for the lowering.
#pragma once

#include <map>
#include <span>
#include <spirv/unified1/spirv.hpp11>
#include <string>
#include <unordered_map>
#include <vector>

#include "shader/interface.h"

namespace softshade::spirv {

using Id = uint32_t;
using Code = spv::Op;

struct Instruction {
  Code code = Code::OpNop;
  Id type = 0;
  Id id = 0;
  std::span<const uint32_t> operands;  // Those after the type and the id.
  int line = 0;

  uint32_t operator[](size_t i) const { return operands[i]; }
};

struct TypeInfo {
  enum class Kind : uint8_t {
    kOther,
    kScalar,
    kVector,
    kMatrix,
    kArray,
    kStruct,
    kSampler,
    kPointer
  };

  Kind kind = Kind::kOther;
  Scalar scalar = Scalar::kFloat;  // Of everything but structs.
  Id element = 0;  // A vector's scalar, a matrix's column, what a pointer points to.
  int length = 0;
  std::vector<Id> members;
  int scalars = 0;          // A sampler counts as one: its slot's number.
  std::string unsupported;  // The name of a type that we refuse.
};

struct Block {
  Id label = 0;
  std::vector<Instruction> body;  // Ends with its branch.
  Instruction merge;              // OpSelectionMerge, OpLoopMerge or nothing.
};

struct Function {
  Id result_type = 0;
  std::vector<Instruction> parameters;
  std::vector<Instruction> variables;  // And the OpPhis, which are treated as variables.
  std::vector<Block> blocks;           // A loop's blocks lie between its header and its merge.
  std::unordered_map<Id, size_t> block_of;
};

class Module {
 public:
  explicit Module(std::vector<uint32_t> words);
  Module(const Module&) = delete;
  Module& operator=(const Module&) = delete;

  const TypeInfo& TypeOf(Id type) const { return types_.at(type); }
  const Instruction& Definition(Id id) const { return definitions_[id]; }
  std::string NameOf(Id id) const;
  std::string MemberName(Id type, size_t member) const;
  // The bits of each scalar of a constant, or nothing if `id` is not one.
  const std::vector<uint32_t>* Constant(Id id) const;
  // The kind of each scalar in a value of this type.
  std::vector<Scalar> ScalarsOf(Id type) const;
  // The type of part `index` of a composite, and how many scalars come before it.
  std::pair<Id, int> Part(Id type, uint32_t index) const;
  // The variable or parameter that a pointer leads into.
  Id RootOf(Id pointer) const;

  Id entry = 0;
  std::vector<Instruction> globals;
  std::map<Id, Function> functions;
  std::map<Id, spv::BuiltIn> built_ins;

 private:
  void Declare(const Instruction& instruction);
  void DeclareType(const Instruction& instruction);
  void AddToFunction(const Instruction& instruction, Function& function);

  std::vector<uint32_t> words_;
  std::vector<Instruction> definitions_;
  std::unordered_map<Id, TypeInfo> types_;
  std::unordered_map<Id, std::vector<uint32_t>> constants_;
  std::unordered_map<Id, std::string> names_;
  std::map<std::pair<Id, size_t>, std::string> member_names_;
};

inline spv::StorageClass StorageOf(const Instruction& variable) {
  return static_cast<spv::StorageClass>(variable[0]);
}

inline bool IsUniform(const Instruction& variable) {
  return StorageOf(variable) == spv::StorageClass::UniformConstant ||
         StorageOf(variable) == spv::StorageClass::Uniform;
}

}  // namespace softshade::spirv
