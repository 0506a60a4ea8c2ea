#include "shader/passes/passes.h"

namespace softshade::ir {

std::span<const Pass> Passes() {
  static constexpr Pass kPasses[] = {
      {"RemoveIdlePhis", RemoveIdlePhis},
      {"Simplify", Simplify},
      // Hoisting first leaves less in each loop to unroll.
      {"HoistInvariants", HoistInvariants},
      {"UnrollLoops", UnrollLoops},
      {"Simplify", Simplify},
      {"HoistInvariants", HoistInvariants},
      // Before narrowing, which must know what the new conditions read.
      {"FindDirectFetches", FindDirectFetches},
      {"NarrowGuards", NarrowGuards},
  };
  return kPasses;
}

Program Optimise(Program program) {
  for (const Pass& pass : Passes()) program = pass.run(program);
  return program;
}

}  // namespace softshade::ir
