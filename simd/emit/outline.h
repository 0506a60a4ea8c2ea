// The shape of a kernel's per-pixel function.
//
// Fetches and loops work on a whole span, so they cut the function into stages. A stage is a C++
// loop over the span's blocks, with the guards nested inside it. Running each iteration of a
// shader's loop for all blocks lets the CPU overlap their chains of dependent instructions, and
// computes what depends only on the counter once.
#pragma once

#include "simd/emit/layout.h"

namespace softshade::simd {

struct Node {
  enum class Kind : uint8_t {
    kFunction,
    kLoop,
    kFetch,
    kStage,
    // Inside a stage:
    kGuard,
    kInstr,    // A scalar one stands outside.
    kAsk,      // Notes the block's coordinates for a fetch, and whether it is wanted.
    kEnter,    // Starts the block on a loop.
    kIterate,  // Ends the block's iteration of a loop.
  };

  Kind kind = Kind::kFunction;
  ir::Value value = ir::kAlways;  // A stage's is the loop that it is in, if any.
  size_t parent = 0;
  std::vector<size_t> children;
  std::vector<ir::Value> zeroes;  // Values that a child may skip, and that are read all the same.
};

// Where a per-pixel value is kept.
struct Home {
  enum class Kind : uint8_t {
    kLocal,     // A constant of the scope that computes it.
    kDeclared,  // A variable of an enclosing scope, zero until set.
    kArray,     // An entry for each block, since it outlives its stage.
  };

  Kind kind = Kind::kLocal;
  int slot = 0;  // Among the arrays of its type.
};

struct Outline {
  Outline(const ir::Program& program, const Layout& layout);

  std::vector<Node> nodes;  // The first is the function.
  ir::PerValue<Home> homes;
  std::map<ir::Value, int> coordinate_slots;  // Of each scattered fetch's first float array.
  std::map<std::string_view, int> array_counts;
  int stages = 0;

  // The size of the arrays, in blocks of words, if they are too large for the stack. Otherwise 0.
  int BlocksOffStack() const;
};

// What the kernel tests to see if a guard has any pixels, given that its parent has.
ir::Value TestOf(const ir::Program& program, const Layout& layout, ir::Value guard);

// How many blocks of words can hold a value of this C++ type.
int BlocksIn(std::string_view type);

// The C++ type of a value that is not scalar.
std::string_view BlockType(const ir::Program& program, ir::Value v);

}  // namespace softshade::simd
