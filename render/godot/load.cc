#include "render/godot/load.h"

#include "core/fail.h"
#include "core/files.h"
#include "render/godot/resource.h"

namespace softshade {
namespace fs = std::filesystem;

std::optional<fs::path> FindGodotProject(const fs::path& file) {
  if (!Exists(file)) return std::nullopt;
  for (fs::path folder = fs::absolute(file).lexically_normal(); folder.has_relative_path();) {
    folder = folder.parent_path();
    if (Exists(folder / "project.godot")) return folder;
  }
  return std::nullopt;
}

void LoadGodotShader(SourceFile file, const fs::path& home, std::optional<Dialect> hint,
                     const Layer& layer, Source& source) {
  GodotSource& godot = source.godot;
  std::vector<GodotSection> project;
  if (source.effect == nullptr) godot.project = FindGodotProject(home);
  if (godot.project) {
    const fs::path settings = *godot.project / "project.godot";
    project = ParseGodotResource(settings.string(), ReadText(settings));
  }
  std::optional<Dialect> version =
      source.effect != nullptr ? source.effect->dialect : layer.dialect;
  if (const Numbers& config = SectionNamed(project, "").Value("config_version").numbers;
      !config.empty()) {
    hint = config[0] >= 5 ? Dialect::kGodot4 : Dialect::kGodot3;
  }
  if (!version) version = dialect::GodotVersionOf(file, hint);
  if (!version) {
    if (const std::optional<std::string> why = dialect::VersionsDiffer(file, layer)) {
      Fail(
          "{}: nothing tells which Godot this is for, and it matters: {}. Add --dialect godot3 or "
          "--dialect godot4",
          file.name, *why);
    }
    godot.either_version = true;
  }
  source.dialect = version.value_or(Dialect::kGodot4);
  godot.traits = dialect::WrapGodot(std::move(file), source.dialect, godot.project);
  source.shader = ShareShader(std::move(godot.traits.fragment),
                              source.effect != nullptr ? source.effect->native : Native::kNone);
  if (godot.traits.vertex) godot.vertex = ShareShader(std::move(*godot.traits.vertex));

  const std::string& filter = SectionNamed(project, "rendering")
                                  .Value("textures/canvas_textures/default_texture_filter")
                                  .text;
  godot.nearest_by_default = filter == "0" || filter == "3";
  for (const std::string& name : godot.traits.global_uniforms) {
    const Numbers& value = SectionNamed(project, "shader_globals").Value(name).numbers;
    if (!value.empty()) godot.values[name] = value;
  }
}

}  // namespace softshade
