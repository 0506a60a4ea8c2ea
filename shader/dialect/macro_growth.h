#pragma once

#include "shader/dialect/tokens.h"

namespace softshade::dialect {

// Refuses macros that would expand past the limit on tokens, or nest past the limit on depth,
// before glslang spends time and memory on them. It only counts: nothing is expanded.
void CheckMacroGrowth(const std::vector<Tokens>& lines, const GlslText& glsl);

}  // namespace softshade::dialect
