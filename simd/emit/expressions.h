#pragma once

#include <set>
#include <string>

#include "simd/emit/outline.h"

namespace softshade::simd {

// Spells values as C++, for the kernel function of one rate. Every name is `v` and a number, so no
// text of the user's reaches the compiler.
class Expressions {
 public:
  Expressions(const ir::Program& program, const Layout& layout, const Outline& outline,
              ir::Rate rate);

  std::string_view TypeOf(ir::Value v) const;
  // Values that go into an array, and are also at hand as a local.
  std::set<ir::Value> at_hand;

  // Reads `v`, wherever it is kept.
  std::string Read(ir::Value v) const;
  // The same, as a block even if it is a scalar.
  std::string ReadBlock(ir::Value v) const;
  // Computes `v` from its operands.
  std::string Compute(ir::Value v) const;
  // What the tables alone show of a condition, as a Known. Empty if they show nothing.
  std::string Known(ir::Value v, int depth = 0) const;

 private:
  std::string Constant(const ir::Instr& instr) const;
  std::string LaneOp(ir::Value v) const;
  std::string ArrayOf(const ir::Instr& instr) const;
  std::string MaskOf(ir::Value write) const;
  std::string FromWord(ir::Value v, const std::string& word) const;

  const ir::Program& program_;
  const Layout& layout_;
  const Outline& outline_;
  ir::Rate rate_;
  std::set<ir::Value> out_of_line_;
};

// The words of array storage that one block needs.
int ArrayWords(const ir::Program& program);

// Whether the program writes 8-bit pixels whose alpha is always 1.
bool IsOpaque(const ir::Program& program);

}  // namespace softshade::simd
