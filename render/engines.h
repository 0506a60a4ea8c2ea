#pragma once

#include "gpu_check/gl_engine.h"
#include "shader/engine.h"

namespace softshade {

std::unique_ptr<Engine> MakeEngine(const EngineOptions& options,
                                   gpu_check::Purpose purpose = gpu_check::Purpose::kRender);

// The number of threads that the options ask for.
int ThreadsOf(const EngineOptions& options);

}  // namespace softshade
