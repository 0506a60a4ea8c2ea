#pragma once

#include "shader/interface.h"
#include "shader/ir/expr.h"

namespace softshade::spirv {

// Ends a program: blends `colour` with the canvas and outputs it, except where `discarded` holds.
// Being IR, blending is skipped like any other work where its weights are zero.
void EmitOutput(ir::Exprs colour, ir::Expr discarded, const Variant& variant);

}  // namespace softshade::spirv
