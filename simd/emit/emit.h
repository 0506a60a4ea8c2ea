#pragma once

#include <string>

#include "shader/shader.h"

namespace softshade::simd {

struct KernelSource {
  // Defines `kKernel`. It goes inside a Highway target's namespace, after simd/kernel-inl.h.
  std::string body;
  int instructions = 0;
  std::vector<int> loop_lines;  // A kernel names an endless loop by its place in this list.
  // Stands for the code, whatever lines of the shader it came from.
  std::string fingerprint;
};

// Optimises the shader's IR and writes it as C++ on Highway.
KernelSource Transliterate(const Shader& shader, const Variant& variant);

// A whole translation unit for one target, which exports `softshade_kernel()`.
std::string WrapForLoading(const KernelSource& source);

// A translation unit for all targets, to be compiled into a program as `file_name`. It registers
// the kernels, and `packed_source` for softshade::RegisterPackedSource.
std::string WrapForBuilding(const std::vector<KernelSource>& kernels, const std::string& file_name,
                            std::string_view packed_source);

}  // namespace softshade::simd
