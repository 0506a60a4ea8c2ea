#pragma once

#include <memory>

#include "shader/engine.h"

namespace softshade::ref {

// Plain scalar C++: what the right answer is.
std::unique_ptr<Engine> MakeEngine(int threads);

}  // namespace softshade::ref
