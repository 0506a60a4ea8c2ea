#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "core/files.h"
#include "shader/dialect/godot.h"

namespace softshade::dialect {
namespace {

bool UsesUndeclared(TokenSpan tokens, std::string_view name) {
  const auto first = std::find(tokens.begin(), tokens.end(), name);
  if (first == tokens.end() || first == tokens.begin()) return false;
  const Token& before = *(first - 1);
  return !IsBasicType(before) && before != "sampler2D";
}

float ValueOf(std::string_view literal) {
  float number = 0;
  std::from_chars(literal.data(), literal.data() + literal.size(), number);
  return number;
}

}  // namespace

std::string AsGodot3Prints(std::string_view literal) {
  return fmt::format("{:.5e}", ValueOf(literal));
}

std::optional<Dialect> GodotVersionOf(const SourceFile& file, std::optional<Dialect> surroundings) {
  const Tokens tokens = WithoutComments(Lex(file.text));
  for (const Token& token : tokens) {
    if (IsOneOf(token, {"#",
                        "source_color",
                        "hint_screen_texture",
                        "hint_enum",
                        "group_uniforms",
                        "MODEL_MATRIX",
                        "CANVAS_MATRIX",
                        "SCREEN_MATRIX",
                        "NORMAL_MAP",
                        "NORMAL_MAP_DEPTH",
                        "LIGHT_VERTEX",
                        "SHADOW_VERTEX",
                        "REGION_RECT",
                        "repeat_enable",
                        "repeat_disable",
                        "world_vertex_coords",
                        "texture_sdf",
                        "LIGHT_POSITION",
                        "LIGHT_DIRECTION",
                        "LIGHT_ENERGY"}) ||
        token.text.starts_with("hint_default_") || token.text.starts_with("filter_nearest") ||
        token.text.starts_with("filter_linear")) {
      return Dialect::kGodot4;
    }
    if (IsOneOf(token,
                {"hint_color", "hint_albedo", "hint_black", "hint_black_albedo", "hint_white",
                 "hint_aniso", "WORLD_MATRIX", "EXTRA_MATRIX", "PROJECTION_MATRIX", "MODULATE",
                 "NORMALMAP", "NORMALMAP_DEPTH", "LIGHT_VEC", "LIGHT_HEIGHT"})) {
      return Dialect::kGodot3;
    }
  }
  if (UsesUndeclared(tokens, "SCREEN_TEXTURE")) return Dialect::kGodot3;
  if (surroundings) return surroundings;
  for (const std::string_view name : {"PI", "TAU", "E"}) {
    if (UsesUndeclared(tokens, name)) return Dialect::kGodot4;
    if (name != "E" && Mentions(tokens, name))
      return Dialect::kGodot3;  // Godot 4 forbids declaring it.
  }
  for (size_t i = 1; i < tokens.size(); ++i) {
    if (tokens[i] == "uniform" && IsOneOf(tokens[i - 1], {"global", "instance"}))
      return Dialect::kGodot4;
  }
  if (ExtensionOf(file.name) == ".shader") return Dialect::kGodot3;  // Godot 4 does not load these.
  return std::nullopt;
}

std::optional<std::string> VersionsDiffer(const SourceFile& file, const Layer& layer) {
  const Tokens tokens = WithoutComments(Lex(file.text));
  for (const std::string_view name : {"FRAGCOORD", "SCREEN_UV", "dFdy"}) {
    if (Mentions(tokens, name))
      return fmt::format("{} has y up in Godot 3 and y down in Godot 4", name);
  }
  if (const auto colour = std::find(tokens.begin(), tokens.end(), "COLOR");
      colour != tokens.end()) {
    const auto i = static_cast<size_t>(colour - tokens.begin());
    const TokenSpan rest =
        TokenSpan(tokens).subspan(i + 1, FindOutsideBrackets(tokens, i, {";"}) - i - 1);
    const bool assigns_whole =
        At(rest, 0) == "=" && !Mentions(rest, "COLOR") && !Mentions(tokens, "vertex");
    if (layer.inputs.contains("texture") && !assigns_whole) {
      return "COLOR starts with the texture in it in Godot 4, and without in Godot 3";
    }
    if (layer.modulate || layer.animate.contains("modulate")) {
      return "modulate applies before fragment() in Godot 4, and after it in Godot 3";
    }
  }
  if (!layer.inputs.contains("texture") && Mentions(tokens, "TEXTURE_PIXEL_SIZE")) {
    return "with no texture, TEXTURE_PIXEL_SIZE is 0 in Godot 3 and not in Godot 4";
  }
  if (Mentions(tokens, "blend_disabled"))
    return "Godot 3 ignores blend_disabled on an opaque screen";
  for (const Token& token : tokens) {
    if (IsFloatLiteral(token) && ValueOf(token.text) > 1000 &&
        ValueOf(AsGodot3Prints(token.text)) != ValueOf(token.text)) {
      return fmt::format("Godot 3 rounds {} to six digits, which changes a hash", token.text);
    }
  }
  return std::nullopt;
}

}  // namespace softshade::dialect
