// The passes between the IR that `ref` runs and the IR that becomes a kernel. None changes a byte
// of the picture; tests/shader/passes_test.cc checks that after each one.
#pragma once

#include <span>

#include "shader/ir/program.h"

namespace softshade::ir {

// Drops what does not reach the output. Loops stay, so that one that never ends is reported.
Program RemoveUnused(const Program& program);

// Moves each Canonical back to the arithmetic that feeds it, so that data packed into floats keeps
// its bits even where they spell a NaN. This one defines the picture: it ends the lowering.
Program KeepPackedBits(Program program);

// Lets a variable that a loop stores to, but never changes, pass the loop by. Handing a struct to a
// function as `inout` stores to every member.
Program RemoveIdlePhis(const Program& program);

// Applies the algebra that is exact in floating point, given each value's range. Its main work is
// to turn `mix(a, b, step(...))` into a Select, which the later passes can see through.
Program Simplify(const Program& program);

// Writes out short loops of a known length, so that what depends only on the counter is hoisted.
Program UnrollLoops(const Program& program);

// Moves a value out of the loops that do not change it. A value that depends only on the frame,
// the column or the row loses its guard, since the kernel will compute it once into a table.
Program HoistInvariants(const Program& program);

// Gives each fetch the condition under which the output is that very texel. Where it holds, the
// kernel filters straight into the target, or copies, and no float maths touches the pixel.
Program FindDirectFetches(const Program& program);

// Guards each value by what its users need: an arm of a Select by its condition, a colour by its
// weight not being zero. Removes the guards that would cost more to test than they can save.
Program NarrowGuards(const Program& program);

// Orders the instructions so that those under one guard are together, and so are the fetches.
// The two passes above leave operands after their users, and end by calling this.
Program Schedule(const Program& program);

struct Pass {
  std::string_view name;
  Program (*run)(const Program&);
};

std::span<const Pass> Passes();

Program Optimise(Program program);

}  // namespace softshade::ir
