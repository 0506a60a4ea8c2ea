#include <set>

#include "shader/dialect/rewrite.h"

namespace softshade::dialect {
namespace {

// Under names of our own, since in Mesa an overload hides the built-in function.
constexpr std::string_view kFunctions = R"(
  vec4 ss_texture(sampler2D s[1], vec3 p) { return texture(s[0], p.xy); }
  vec4 ss_texture(sampler2D s[1], vec3 p, float bias) { return texture(s[0], p.xy, bias); }
  vec4 ss_textureLod(sampler2D s[1], vec3 p, float lod) { return textureLod(s[0], p.xy, lod); }
  vec4 ss_textureGrad(sampler2D s[1], vec3 p, vec2 x, vec2 y) {
    return textureGrad(s[0], p.xy, x, y);
  }
  vec4 ss_texelFetch(sampler2D s[1], ivec3 p, int lod) {
    return p.z == 0 ? texelFetch(s[0], p.xy, lod) : vec4(0.0);
  }
  ivec3 ss_textureSize(sampler2D s[1], int lod) { return ivec3(textureSize(s[0], lod), 1); })";

}  // namespace

Tokens WithArraysOfOneLayer(TokenSpan tokens) {
  Tokens layered;
  if (Mentions(tokens, "sampler2DArray")) Append(layered, kFunctions);
  std::set<std::string_view> arrays;
  for (size_t i = 0; i < tokens.size(); ++i) {
    const Token& token = tokens[i];
    if (token == "sampler2D") arrays.erase(At(tokens, i + 1).text);
    if (token == "sampler2DArray") {
      arrays.insert(At(tokens, i + 1).text);
      Append(layered, "sampler2D[1]", token.origin);
      continue;
    }
    layered.push_back(token);
    if (IsOneOf(token, {"texture", "textureLod", "textureGrad", "texelFetch", "textureSize"}) &&
        At(tokens, i + 1) == "(" && arrays.contains(At(tokens, i + 2).text)) {
      layered.back().text.insert(0, "ss_");
    }
  }
  return layered;
}

}  // namespace softshade::dialect
