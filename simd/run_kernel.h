#pragma once

#include "shader/engine.h"
#include "simd/kernel.h"

namespace softshade::simd {

struct KernelInputs {
  std::vector<uint32_t> uniforms;
  std::vector<int> loop_lines;
  std::vector<Texture> textures;  // As the kernel's fetches number them.
};

// Fills the kernel's tables, has `engine` build the mip levels that its fetches read, and runs it
// over the draw's area.
void RunKernel(const Kernel& kernel, const KernelInputs& inputs, const Draw& draw, int64_t target,
               int threads, Engine& engine);

}  // namespace softshade::simd
