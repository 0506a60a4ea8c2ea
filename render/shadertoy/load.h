#pragma once

#include "render/source.h"

namespace softshade {

// A lone Image pass. Each channel that it reads is an input.
void LoadShadertoyShader(SourceFile file, Source& source);

// The JSON of Shadertoy's API, or of the site's export.
std::shared_ptr<const Source> ParseShadertoyExport(const std::string& name,
                                                   const std::string& text);

}  // namespace softshade
