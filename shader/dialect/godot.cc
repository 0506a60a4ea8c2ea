#include "shader/dialect/godot.h"

#include <fmt/core.h>

#include <charconv>
#include <set>

#include "core/fail.h"
#include "core/files.h"
#include "core/limits.h"
#include "shader/dialect/godot_stages.h"
#include "shader/dialect/preprocess.h"
#include "shader/dialect/rewrite.h"

namespace softshade::dialect {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view kDefinitions =
    "#define RENDERER_COMPATIBILITY 0\n#define RENDERER_MOBILE 1\n"
    "#define RENDERER_FORWARD_PLUS 2\n#define CURRENT_RENDERER 2\n";

// Takes Godot's own declarations out of the code, and leaves GLSL.
class Reader {
 public:
  Reader(const Source& source, Dialect version, GodotShader& shader)
      : source_(source), shader_(shader) {
    code.version = version;
  }

  void Read(TokenSpan part) {
    const Token& first = part.front();
    if (first == "shader_type") {
      if (At(part, 1) != "canvas_item") {
        source_.FailAt(first, fmt::format("shader_type {} is not supported, only canvas_item",
                                          At(part, 1).text));
      }
      if (At(part, 2) != ";") source_.FailAt(first, "expected ';' after the shader type");
    } else if (first == "render_mode") {
      for (size_t i = 1; i < part.size(); i += 2) ReadMode(part[i]);
    } else if (first == "uniform" || At(part, 1) == "uniform") {
      ReadUniform(part);
    } else if (first == "varying") {
      ReadVarying(part);
    } else if (first != "group_uniforms" && first != ";") {
      ReadCode(part);
    }
  }

  GodotCode code;

 private:
  void ReadMode(const Token& mode) {
    static const std::map<std::string_view, Blend> kBlends = {
        {"blend_mix", Blend::kMix},
        {"blend_add", Blend::kAdd},
        {"blend_sub", Blend::kSub},
        {"blend_mul", Blend::kMul},
        {"blend_premul_alpha", Blend::kPremultiplied},
        {"blend_disabled", Blend::kReplace}};
    if (kBlends.contains(mode.text)) {
      shader_.blend = kBlends.at(mode.text);
    } else if (mode == "skip_vertex_transform") {
      shader_.skips_transform = true;
    } else if (mode == "world_vertex_coords") {
      shader_.world_vertices = true;
    } else if (mode == "light_only") {
      shader_.lit_only = true;
    } else if (mode != "unshaded") {
      source_.FailAt(mode, fmt::format("unknown render_mode '{}'", mode.text));
    }
  }

  void ReadSamplerHint(const Token& hint, GodotSampler& sampler) {
    const std::string& text = hint.text;
    if (text.starts_with("filter_")) {
      sampler.sampler.linear = text.starts_with("filter_linear");
      sampler.sampler.mipmaps = text.find("_mipmap") != std::string::npos;
    } else if (hint == "repeat_enable") {
      sampler.sampler.wrap = Wrap::kRepeat;
    } else if (hint == "hint_screen_texture") {
      sampler.is_screen = true;
    } else if (IsOneOf(hint, {"hint_black", "hint_black_albedo", "hint_default_black"})) {
      sampler.unbound = {0, 0, 0, 1};
    } else if (hint == "hint_default_transparent") {
      sampler.unbound = {0, 0, 0, 0};
    } else if (IsOneOf(hint, {"hint_normal", "hint_roughness_normal"})) {
      sampler.unbound = {0.5f, 0.5f, 1, 1};
    } else if (IsOneOf(hint, {"hint_aniso", "hint_anisotropy"})) {
      sampler.unbound = {1, 0.5f, 0, 1};
    } else if (!IsOneOf(hint, {"repeat_disable", "source_color", "hint_albedo", "hint_white",
                               "hint_default_white"}) &&
               !text.starts_with("hint_roughness_")) {
      source_.FailAt(hint, fmt::format("the sampler hint '{}' is not supported", text));
    }
  }

  void ReadUniform(TokenSpan part) {
    const bool is_global = part[0] == "global";
    if (part[0] != "uniform") part = part.subspan(1);
    const size_t value = FindOutsideBrackets(part, 0, {"=", ";"});
    const size_t colon = std::min(FindOutsideBrackets(part, 0, {":"}), value);
    const TokenSpan hints = part.subspan(colon, value - colon);
    const Token& type = At(part, 1);
    const std::string name =
        WithoutRenaming(At(part, At(part, 2) == "[" ? Closing(part, 2) + 1 : 2).text);
    if (is_global) shader_.global_uniforms.push_back(name);
    if (type == "sampler2D" || type == "sampler2DArray") {
      GodotSampler& sampler = shader_.samplers[name];
      for (size_t i = 1; i < hints.size(); i += 2) ReadSamplerHint(hints[i], sampler);
    }
    Append(code.tokens, part.first(colon));
    const bool is_colour = Mentions(hints, "hint_color") || Mentions(hints, "source_color");
    if (At(part, value) == ";" && type == "vec4" && is_colour && !Mentions(part, "[")) {
      Append(code.tokens, "= vec4(0.0, 0.0, 0.0, 1.0)", type.origin);
    }
    Append(code.tokens, part.subspan(value));
  }

  void ReadVarying(TokenSpan part) {
    const bool flat = At(part, 1) == "flat";
    part = part.subspan(IsOneOf(At(part, 1), {"flat", "smooth"}) ? 2 : 1);
    const size_t bracket = FindOutsideBrackets(part, 0, {"["});
    const Token& name = At(part, bracket == 1 ? 4 : 1);
    int length = 0;
    if (bracket < part.size()) {
      const std::string& size = At(part, bracket + 1).text;
      std::from_chars(size.data(), size.data() + size.size(), length);
      if (length < 1 || length > 64)
        source_.FailAt(name, "a varying array needs a literal size from 1 to 64");
    }
    if (!IsBasicType(At(part, 0)))
      source_.FailAt(name, "a varying must be a scalar, vector or matrix");
    for (int i = 0; i < std::max(length, 1); ++i) {
      code.varyings.push_back(
          {part[0].text, length == 0 ? name.text : fmt::format("{}[{}]", name.text, i), flat});
    }
    if (code.varyings.size() > limits::kVaryings)
      source_.FailAt(name, fmt::format("past the limit of {} varyings", limits::kVaryings));
    Append(code.tokens, part);
  }

  void ReadCode(TokenSpan part) {
    const bool is_function = At(part, 0) == "void" && At(part, 2) == "(";
    code.names_colour = code.names_colour || Mentions(part, "COLOR");
    code.names_modulate = code.names_modulate || Mentions(part, "MODULATE");
    if (is_function && part[1] == "light") return;
    code.has_vertex = code.has_vertex || (is_function && part[1] == "vertex");
    code.has_fragment = code.has_fragment || (is_function && part[1] == "fragment");
    for (Token token : part) {
      if (code.version == Dialect::kGodot3 && IsFloatLiteral(token))
        token.text = AsGodot3Prints(token.text);
      code.tokens.push_back(std::move(token));
    }
  }

  const Source& source_;
  GodotShader& shader_;
};

}  // namespace

fs::path ResolveGodotPath(const std::string& path, const fs::path& from,
                          const std::optional<fs::path>& project) {
  constexpr std::string_view kRoot = "res://";
  if (path.starts_with(kRoot)) {
    if (!project) Fail("{} needs a project.godot in a folder above {}", path, from.string());
    return (*project / fs::path(path.substr(kRoot.size())).relative_path()).lexically_normal();
  }
  if (path.find("://") != std::string::npos)
    Fail("{}: only res:// and relative paths are supported", path);
  return (from.parent_path() / path).lexically_normal();
}

GodotShader WrapGodot(SourceFile file, Dialect version, const std::optional<fs::path>& project) {
  std::set<fs::path> included{fs::path(file.name).lexically_normal()};
  const Includer includer = [&](const std::string& name,
                                const SourceFile& from) -> std::optional<SourceFile> {
    const fs::path path = ResolveGodotPath(name, from.name, project);
    // As in Godot. It also keeps a downloaded shader from printing other files in an error.
    if (ExtensionOf(path) != ".gdshaderinc") Fail("only .gdshaderinc files can be included");
    if (!included.insert(path).second) return std::nullopt;
    return SourceFile{path.string(), ReadText(path)};
  };
  Source source = Preprocess({std::move(file)}, kDefinitions, includer);
  if (!Mentions(source.tokens, "shader_type"))
    source.FailAt({}, "a Godot shader must start with shader_type canvas_item;");
  source.tokens = RenameMain(Modernise(source.tokens));

  GodotShader shader;
  Reader reader(source, version, shader);
  for (const TokenSpan part : TopLevel(source.tokens)) reader.Read(part);
  reader.code.tokens = WithArraysOfOneLayer(reader.code.tokens);
  shader.samplers["TEXTURE"] = {};
  shader.samplers["NORMAL_TEXTURE"].unbound = {0.5f, 0.5f, 1, 1};
  if (version == Dialect::kGodot3) {
    shader.samplers["SCREEN_TEXTURE"] = {{true, true, Wrap::kClamp}, {}, true};
  } else {
    shader.samplers["SPECULAR_SHININESS_TEXTURE"] = {};
  }
  // A render mode that skips the transform moves the quad even with no vertex().
  reader.code.moves_vertices = reader.code.has_vertex || shader.skips_transform;
  shader.varyings = LayOutVaryings(reader.code);
  shader.fragment = {source.files, FragmentStage(reader.code)};
  if (reader.code.moves_vertices) shader.vertex = {source.files, VertexStage(reader.code)};
  return shader;
}

}  // namespace softshade::dialect
