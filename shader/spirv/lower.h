#pragma once

#include "shader/glsl_text.h"
#include "shader/interface.h"
#include "shader/ir/program.h"
#include "shader/spirv/module.h"

namespace softshade::spirv {

// Names that the GLSL rewrites use to tell the lowering things that SPIR-V does not say.
inline constexpr std::string_view kUnsetName = "ss_unset";  // A float: what nobody has written.
inline constexpr std::string_view kFreshName = "ss_fresh";  // Set before `x = x`, it clears x.
inline constexpr std::string_view kZeroName = "ss_zero";    // A float that glslang cannot fold.

// Runs the module symbolically, from its entry point to the blend with the canvas. Calls are
// inlined, composites are split into scalars, and variables become values. Unused values are
// left out. Refuses by name whatever it cannot do.
ir::Program Lower(const Module& module, const GlslText& glsl, const Interface& interface,
                  const Variant& variant);

}  // namespace softshade::spirv
