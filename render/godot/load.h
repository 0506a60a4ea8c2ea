#pragma once

#include "render/source.h"

namespace softshade {

// The folder above `file` that has a project.godot.
std::optional<std::filesystem::path> FindGodotProject(const std::filesystem::path& file);

// Settles the version, from the layer, the text or the project, and wraps the shader. `home` is a
// file inside the project, if there is one. `hint` is a version that a material shows.
void LoadGodotShader(SourceFile file, const std::filesystem::path& home,
                     std::optional<Dialect> hint, const Layer& layer, Source& source);

// A .tres that holds a ShaderMaterial, or just a shader.
std::shared_ptr<const Source> LoadGodotMaterial(const std::filesystem::path& path,
                                                const Layer& layer);

}  // namespace softshade
