#pragma once

#include "render/source.h"

namespace softshade {

// Settles the version, from the layer, the text or the project, and wraps the shader.
void LoadGodotShader(SourceFile file, const Layer& layer, Source& source);

// A .tres that holds a ShaderMaterial, or just a shader.
std::shared_ptr<const Source> LoadGodotMaterial(const std::filesystem::path& path,
                                                const Layer& layer);

}  // namespace softshade
