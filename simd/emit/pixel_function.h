#pragma once

#include "simd/emit/code_text.h"
#include "simd/emit/outline.h"

namespace softshade::simd {

void EmitPixelFunction(const ir::Program& program, const Layout& layout, const Outline& outline,
                       CodeText& code);

}  // namespace softshade::simd
