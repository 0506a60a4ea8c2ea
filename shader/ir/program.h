// The IR: a flat list of scalar instructions, each run for every pixel.
//
// Control flow is expressed by guards. An instruction's guard is the boolean value that says which
// pixels need it, and guards form a tree: Within narrows its parent by a condition, Loop holds the
// pixels still in a loop, and kAlways is the root. An engine may skip an instruction for pixels
// that its guard lacks; the value then reads as zero. Branches meet again in Select.
//
// A loop's instructions lie between its Loop and its Repeat: first the Phis, then the body. Its
// Results follow at once, and nothing else outside it reads a value from inside.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "shader/ir/ops.h"

namespace softshade::ir {

using Value = int32_t;  // The index of an instruction.
inline constexpr Value kNoValue = -1;
inline constexpr Value kAlways = 0;  // Every program starts with the constant true.

struct Instr {
  Op op = Op::kConst;
  Type type = Type::kNone;
  std::array<Value, 5> args{kNoValue, kNoValue, kNoValue, kNoValue, kNoValue};
  uint32_t imm = 0;
  Value guard = kAlways;
  int line = 0;  // In the wrapped GLSL.
};

// The operand of Sample and Canvas that holds for pixels whose output is that very texel.
inline constexpr size_t kDirect = 4;

// What is fixed about one texture fetch.
struct Site {
  int texture = 0;
  bool is_float = false;
  bool mipmaps = false;
  bool opaque = false;
  bool unfiltered = false;  // texelFetch and textureGather ignore the sampler's filter.
  int offset_x = 0;
  int offset_y = 0;
  bool operator==(const Site&) const = default;
};

// A place where the interpreter shows values to `lint`, `trace` or `eval`.
struct Probe {
  enum class Kind : uint8_t { kAssign, kBranch, kCall, kIndex, kDerivative, kFetch, kUnsetRead };
  // What a variable holds until it is written. At kUnsetRead, the observer must replace it.
  static constexpr uint32_t kUnsetMark = 0x7fc0dead;

  Kind kind = Kind::kAssign;
  std::string name;
  int count = 0;  // kAssign: which component the first value is. kIndex: the array's length.
  bool is_unsigned = false;
};

// A vector that a Value indexes.
template <class T>
struct PerValue : std::vector<T> {
  using std::vector<T>::vector;
  decltype(auto) operator[](Value v) { return std::vector<T>::operator[](static_cast<size_t>(v)); }
  decltype(auto) operator[](Value v) const {
    return std::vector<T>::operator[](static_cast<size_t>(v));
  }
  Value count() const { return static_cast<Value>(this->size()); }
};

// Everything of a program but its instructions.
struct Resources {
  std::vector<Site> sites;
  std::vector<uint32_t> table;
  std::vector<int> arrays;  // The length of each, in words.
  std::vector<Probe> probes;
  bool float_target = false;
};

struct Program : Resources {
  PerValue<Instr> code;

  const Instr& operator[](Value v) const { return code[v]; }
  Value size() const { return code.count(); }
};

// The innermost loop that `guard` lies in or is, or kAlways.
Value LoopOf(const PerValue<Instr>& code, Value guard);

// How many loops an instruction is in.
int LoopDepth(const PerValue<Instr>& code, Value v);

// Whether `outer` is `inner` or one of its ancestors.
bool Encloses(const PerValue<Instr>& code, Value outer, Value inner);

// The deepest guard that encloses both.
Value CommonGuard(const PerValue<Instr>& code, Value a, Value b);

// Ops whose only result is a value, which depends on nothing but their operands.
bool IsPure(Op op);

inline bool IsFetch(Op op) { return op == Op::kSample || op == Op::kCanvas; }
inline bool IsDerivative(Op op) { return op == Op::kDiffX || op == Op::kDiffY; }
inline bool IsWrite(Op op) { return op == Op::kStore || op == Op::kClear; }
inline bool IsMemory(Op op) { return op == Op::kLoad || IsWrite(op); }

// Calls `visit` with each operand that is present.
template <class Visit>
void ForEachArg(const Instr& instr, Visit visit) {
  for (const Value arg : instr.args) {
    if (arg != kNoValue) visit(arg);
  }
}

// For each Loop, its Repeat. Other entries are kNoValue.
PerValue<Value> LoopEnds(const Program& program);

// What one iteration of the loop from `loop` to `repeat` counts against limits::kLoopCost.
int IterationCost(const Program& program, Value loop, Value repeat);

// The instructions of `order`, in that order and numbered again.
Program Reordered(Program program, const std::vector<Value>& order);

// One line for each instruction, for tests and for debugging.
std::string Listing(const Program& program);

}  // namespace softshade::ir
