#include <algorithm>

#include "core/fail.h"
#include "core/files.h"
#include "render/godot/load.h"
#include "render/godot/resource.h"

namespace softshade {
namespace fs = std::filesystem;
namespace {

class MaterialReader {
 public:
  explicit MaterialReader(const fs::path& path)
      : path_(path), sections_(ParseGodotResource(path.string(), ReadText(path))) {}

  std::shared_ptr<const Source> Read(const Layer& layer) const {
    auto source = std::make_shared<Source>();
    source->name = path_.string();
    const GodotSection& header = SectionNamed(sections_, "gd_resource");
    const std::string& format = header.Attribute("format").text;
    LoadGodotShader(ShaderText(/*may_be_material=*/true), path_,
                    format == "2" ? Dialect::kGodot3 : Dialect::kGodot4, layer, *source);
    for (const auto& [key, value] : SectionNamed(sections_, "resource").values) {
      if (key.starts_with("shader_param/") || key.starts_with("shader_parameter/"))
        ReadParameter(key.substr(key.find('/') + 1), value, *source);
    }
    return source;
  }

 private:
  const GodotSection& Referenced(const GodotValue& reference) const {
    const char* const kind = reference.type == "ExtResource" ? "ext_resource" : "sub_resource";
    const auto found =
        std::find_if(sections_.begin(), sections_.end(), [&](const GodotSection& section) {
          return section.name == kind && section.Attribute("id").text == reference.text;
        });
    if (found == sections_.end())
      Fail("{}:{}: there is no {} with the id '{}'", path_.string(), reference.line, kind,
           reference.text);
    return *found;
  }

  fs::path PathOf(const GodotSection& external) const {
    return dialect::ResolveGodotPath(external.Attribute("path").text, path_,
                                     FindGodotProject(path_));
  }

  SourceFile CodeOf(const GodotSection& shader) const {
    const GodotValue& code = shader.Value("code");
    if (code.text.empty())
      Fail("{}: the shader has no stored code; convert a VisualShader to text in Godot",
           path_.string());
    return {path_.string(), code.text, code.line};
  }

  SourceFile ShaderText(bool may_be_material) const {
    const std::string& type = SectionNamed(sections_, "gd_resource").Attribute("type").text;
    const GodotSection& resource = SectionNamed(sections_, "resource");
    if (type == "Shader" || type == "VisualShader") return CodeOf(resource);
    if (type != "ShaderMaterial" || !may_be_material)
      Fail("{}: this is {}, not a ShaderMaterial or a Shader", path_.string(),
           type.empty() ? "no resource" : "a " + type);
    const GodotValue& reference = resource.Value("shader");
    if (reference.type.empty()) Fail("{}: the material has no shader", path_.string());
    const GodotSection& shader = Referenced(reference);
    if (shader.name == "sub_resource") return CodeOf(shader);
    const fs::path file = PathOf(shader);
    const std::string extension = ExtensionOf(file);
    if (extension == ".tres") return MaterialReader(file).ShaderText(/*may_be_material=*/false);
    if (extension != ".gdshader" && extension != ".shader")
      Fail("{}:{}: {} is not a shader in text", path_.string(), reference.line, file.string());
    return {file.string(), ReadText(file)};
  }

  void ReadParameter(const std::string& name, const GodotValue& value, Source& source) const {
    if (!value.has_reference) {
      if (!value.numbers.empty()) source.godot.values[name] = AsUniform(value);
      return;
    }
    // A material keeps the values of uniforms that its shader has since lost.
    for (const TextureSlot& slot : source.shader->interface().textures) {
      if (slot.used && slot.name == name) ReadTexture(name, value, source);
      if (slot.used && slot.name.starts_with(name + "["))
        source.godot.procedural[slot.name] = "texture array";
    }
  }

  void ReadTexture(const std::string& name, const GodotValue& value, Source& source) const {
    const GodotSection& texture = Referenced(value);
    const std::string extension = ExtensionOf(texture.Attribute("path").text);
    if (texture.name == "ext_resource" && extension != ".tres" && extension != ".res") {
      source.godot.images[name] = PathOf(texture);
    } else {
      const std::string& file = texture.Attribute("path").text;
      source.godot.procedural[name] =
          texture.Attribute("type").text + (file.empty() ? "" : " (" + file + ")");
    }
  }

  // Godot writes a basis row by row, and leaves out a transform's constant row.
  static Numbers AsUniform(const GodotValue& value) {
    const Numbers& n = value.numbers;
    if (value.type == "Basis" && n.size() == 9)
      return {n[0], n[3], n[6], n[1], n[4], n[7], n[2], n[5], n[8]};
    if (value.type.starts_with("Transform") && n.size() == 12) {
      return {n[0], n[3], n[6], 0, n[1], n[4], n[7], 0, n[2], n[5], n[8], 0, n[9], n[10], n[11], 1};
    }
    return n;
  }

  fs::path path_;
  std::vector<GodotSection> sections_;
};

}  // namespace

std::shared_ptr<const Source> LoadGodotMaterial(const fs::path& path, const Layer& layer) {
  if (layer.dialect && layer.dialect != Dialect::kGodot3 && layer.dialect != Dialect::kGodot4)
    Fail("{}: a .tres is for Godot", path.string());
  return MaterialReader(path).Read(layer);
}

}  // namespace softshade
