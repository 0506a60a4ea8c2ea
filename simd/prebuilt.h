// Kernels that were compiled with the program, by the CMake function softshade_add_shader().
#pragma once

#include <string>

#include "kernel.h"

namespace softshade::simd {

struct KernelSource;

// A kernel is used only for a KernelSource with the same fingerprint.
bool RegisterPrebuilt(const std::string& fingerprint, const Kernel* (*for_target)(int64_t target));

bool HasPrebuilt();
const Kernel* FindPrebuilt(const KernelSource& source, int64_t target);

}  // namespace softshade::simd
