#include "shader/dialect/godot_stages.h"

#include <fmt/core.h>

namespace softshade::dialect {
namespace {

constexpr std::string_view kBothVersions = R"(
  uniform float TIME;
  uniform vec2 SCREEN_PIXEL_SIZE, TEXTURE_PIXEL_SIZE;
  uniform sampler2D TEXTURE, NORMAL_TEXTURE;
  uniform vec4 ss_node_color, ss_modulate, ss_rect, ss_local_rect;
  uniform mat4 ss_model, ss_projection;
  out vec4 ss_color;
  vec2 VERTEX = vec2(0.0), UV = vec2(0.0), POINT_COORD = vec2(0.5);
  vec4 COLOR = ss_node_color, FRAGCOORD = gl_FragCoord, INSTANCE_CUSTOM = vec4(0.0);
  vec2 SCREEN_UV = gl_FragCoord.xy * SCREEN_PIXEL_SIZE;
  vec3 NORMAL = vec3(0.0, 0.0, 1.0);
  float POINT_SIZE = 1.0;
  int INSTANCE_ID = 0, VERTEX_ID = 0;
  const bool AT_LIGHT_PASS = false;)";

constexpr std::string_view kGodot3 = R"(
  uniform sampler2D SCREEN_TEXTURE;
  mat4 WORLD_MATRIX = ss_model, EXTRA_MATRIX = mat4(1.0), PROJECTION_MATRIX = ss_projection;
  vec4 MODULATE = ss_modulate;
  vec3 NORMALMAP = vec3(0.0, 0.0, 1.0);
  float NORMALMAP_DEPTH = 1.0;)";

// The distance field is that of a scene with no occluders.
constexpr std::string_view kGodot4 = R"(
  uniform sampler2D SPECULAR_SHININESS_TEXTURE;
  const float PI = 3.14159265358979, TAU = 6.28318530717959, E = 2.71828182845905;
  mat4 MODEL_MATRIX = ss_model, CANVAS_MATRIX = mat4(1.0), SCREEN_MATRIX = ss_projection;
  vec4 CUSTOM0 = vec4(0.0), CUSTOM1 = vec4(0.0), SPECULAR_SHININESS = vec4(1.0);
  vec4 REGION_RECT = vec4(0.0, 0.0, 1.0, 1.0);
  vec2 SHADOW_VERTEX = gl_FragCoord.xy;
  vec3 LIGHT_VERTEX = vec3(gl_FragCoord.xy, 0.0), NORMAL_MAP = vec3(0.0, 0.0, 1.0);
  float NORMAL_MAP_DEPTH = 1.0;
  float texture_sdf(vec2 p) { return 16384.0; }
  vec2 texture_sdf_normal(vec2 p) { return vec2(0.0); }
  vec2 sdf_to_screen_uv(vec2 p) { return p * SCREEN_PIXEL_SIZE; }
  vec2 screen_uv_to_sdf(vec2 uv) { return uv / SCREEN_PIXEL_SIZE; }
  int textureQueryLevels(sampler2D s) {
    return findMSB(max(textureSize(s, 0).x, textureSize(s, 0).y)) + 1;
  })";

// One number of a varying.
struct Component {
  std::string place;  // As an expression that can be assigned.
  bool flat = false;
  std::string type = "float";
};

std::vector<Component> Components(const GodotCode& code) {
  std::vector<GodotCode::Varying> all{{"vec2", "VERTEX"}, {"vec2", "UV"}, {"vec4", "COLOR"}};
  all.insert(all.end(), code.varyings.begin(), code.varyings.end());
  std::vector<Component> components;
  for (const auto& [type, name, flat] : all) {
    const bool is_matrix = type.starts_with("mat");
    const bool is_scalar = !is_matrix && type.find("vec") == std::string::npos;
    const int length = is_scalar ? 1 : type.back() - '0';
    const char* const scalar = type[0] == 'i'   ? "int"
                               : type[0] == 'u' ? "uint"
                               : type[0] == 'b' ? "bool"
                                                : "float";
    for (int i = 0; i < (is_matrix ? length * length : length); ++i) {
      const std::string index = is_matrix   ? fmt::format("[{}][{}]", i / length, i % length)
                                : is_scalar ? ""
                                            : fmt::format("[{}]", i);
      const bool is_float = scalar[0] == 'f';
      // An integer travels as two halves, each of which a float holds exactly.
      components.insert(components.end(), is_float ? 1 : 2,
                        {name + index, flat || !is_float, scalar});
    }
  }
  return components;
}

Tokens Assemble(const GodotCode& code, std::string_view declarations, std::string_view main) {
  Tokens tokens;
  Append(tokens, kBothVersions);
  Append(tokens, code.version == Dialect::kGodot3 ? kGodot3 : kGodot4);
  Append(tokens, declarations);
  Append(tokens, code.tokens);
  Append(tokens, fmt::format("void main() {{ {} }}", main));
  return tokens;
}

// Each triangle is drawn by itself, given the equations of its edges and of its varyings.
std::string Interpolation(const GodotCode& code) {
  std::string main = R"(
    vec2 ss_at = gl_FragCoord.xy - ss_origin;
    vec3 ss_inside = ss_edges[0] * gl_FragCoord.x + ss_edges[1] * gl_FragCoord.y + ss_edges[2];
    if (any(lessThan(ss_inside, ss_edges[3]))) discard;)";
  const auto value = [](size_t i) {
    return fmt::format(
        "(ss_planes[{0}].x + ss_planes[{0}].y * ss_at.x + ss_planes[{0}].z * ss_at.y)", i);
  };
  const std::vector<Component> components = Components(code);
  for (size_t i = 2; i < components.size(); ++i) {
    const auto& [place, flat, type] = components[i];
    if (type == "float") {
      main += fmt::format("{} = {};", place, value(i));
    } else {
      main +=
          fmt::format("{} = {}(uint({}) << 16 | uint({}));", place, type, value(i), value(i + 1));
      ++i;
    }
  }
  return main;
}

}  // namespace

GodotVaryings LayOutVaryings(const GodotCode& code) {
  GodotVaryings layout;
  for (const Component& component : Components(code)) layout.flat.push_back(component.flat);
  layout.count = static_cast<int>(layout.flat.size() + 3) / 4;
  return layout;
}

Tokens VertexStage(const GodotCode& code) {
  std::string main = R"(
    VERTEX_ID = int(gl_FragCoord.x);
    UV = vec2(VERTEX_ID >= 2, VERTEX_ID == 1 || VERTEX_ID == 2);
    VERTEX = ss_local_rect.xy + UV * ss_local_rect.zw;)";
  if (code.version == Dialect::kGodot4) main += "COLOR *= ss_modulate;";
  if (code.has_vertex) main += "vertex();";
  const std::vector<Component> components = Components(code);
  for (size_t i = 0, half = 0; i < components.size(); ++i) {
    const auto& [place, flat, type] = components[i];
    const std::string value = type == "float" ? place
                                              : fmt::format("float(uint({}) {})", place,
                                                            half++ % 2 == 0 ? ">> 16" : "& 65535u");
    main += fmt::format("if (int(gl_FragCoord.y) == {}) ss_color[{}] = {};", i / 4, i % 4, value);
  }
  return Assemble(code, "", main);
}

Tokens FragmentStage(const GodotCode& code) {
  const bool is_4 = code.version == Dialect::kGodot4;
  std::string declarations;
  std::string main = "UV = (gl_FragCoord.xy - ss_rect.xy) / ss_rect.zw;";
  if (code.moves_vertices) {
    declarations = fmt::format("uniform vec2 ss_origin; uniform vec3 ss_edges[4], ss_planes[{}];",
                               Components(code).size());
    main = Interpolation(code);
  } else if (is_4) {
    main += "COLOR *= ss_modulate;";
  }
  if (is_4) main += "VERTEX = gl_FragCoord.xy;";
  if (is_4 || !code.names_colour) main += "COLOR *= texture(TEXTURE, UV);";
  if (code.has_fragment) main += "fragment();";
  main += is_4 || code.names_modulate ? "ss_color = COLOR;" : "ss_color = COLOR * ss_modulate;";
  return Assemble(code, declarations, main);
}

}  // namespace softshade::dialect
