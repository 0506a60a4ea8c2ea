#pragma once

#include <memory>
#include <optional>

#include "shader/engine.h"

namespace softshade::gpu_check {

enum class Purpose : uint8_t {
  kRender,
  // Also turns off llvmpipe's rounding of filtered texels to 8 bits, which GPUs do not do. That
  // takes effect only if this is the process's first engine.
  kCheck,
  // The driver at its fastest: 8-bit targets even where Godot's would be float.
  kTime,
};

// The same draws through OpenGL, which compiles the wrapped GLSL itself. For one thread only.
// Throws MissingError if there is no driver.
std::unique_ptr<Engine> MakeEngine(Purpose purpose, int threads);

// How long the driver has been in its present call, or nothing if no thread is in one. Safe to
// call from a signal handler, so that a crash or a hang can be blamed on the driver.
std::optional<double> SecondsInDriver();

}  // namespace softshade::gpu_check
