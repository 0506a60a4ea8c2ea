#pragma once

#include "shader/engine.h"

namespace softshade::ref {

// The three effects as plain scalar C++, line for line as their shaders in effects/.
void DrawEffect(Native effect, const Draw& draw, int threads);

}  // namespace softshade::ref
