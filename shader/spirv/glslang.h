// The two things that we ask of glslang. Both throw an Error at the user's own line.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "shader/glsl_text.h"

namespace softshade::spirv {

// 4.00 has all that ES 3.00 and Godot have, and glslang sets it up in a third of 4.50's time.
inline constexpr std::string_view kHeader =
    "#version 400\n"
    "#extension GL_ARB_shading_language_420pack : enable\n"
    "#extension GL_ARB_shading_language_packing : enable\n";

// Expands macros and conditions. Each line of the result comes from that line of `glsl`.
std::string Preprocess(const GlslText& glsl);

// Only looks for errors.
void Check(const GlslText& glsl);

std::vector<uint32_t> Compile(const GlslText& glsl);

}  // namespace softshade::spirv
