#pragma once

#include <optional>
#include <string>

#include "shader/engine.h"

namespace softshade::test {

// A GL transition of random statements: branches, loops, switches, arrays, calls, fetches,
// derivatives and `discard`. The same seed gives the same text on every machine.
std::string RandomShader(uint32_t seed);

// Draws that shader with random samplers, sizes and formats.
Image RenderRandom(uint32_t seed, Engine& engine);

// Does so on `ref`, after each pass, and on `simd` if given. Says where the bytes first change,
// with the shader, or nothing if they never do.
std::optional<std::string> RandomDisagreement(uint32_t seed, Engine* simd);

}  // namespace softshade::test
