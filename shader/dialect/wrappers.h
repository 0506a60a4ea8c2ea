// Each host's way of turning a user's code into a whole fragment shader. Godot's is in godot.h.
#pragma once

#include <optional>

#include "core/job.h"
#include "shader/dialect/tokens.h"

namespace softshade::dialect {

// Godot's two versions are both reported as kGodot3; godot.h tells them apart.
Dialect Recognise(const SourceFile& file);

// Adds `progress`, `ratio`, `from`, `to`, `ss_size`, and `ss_from_scale` and `ss_to_scale`, which
// fit each input to the frame.
Source WrapTransition(SourceFile file);

// `files` is the Common tab, if there is one, and then the pass.
Source WrapShadertoy(std::vector<SourceFile> files);

// Adds `ss_size`. A single vec2 varying is the texture coordinate.
Source WrapGlsl(SourceFile file);

}  // namespace softshade::dialect
