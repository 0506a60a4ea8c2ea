#include "shader/dialect/wrappers.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "shader/dialect/preprocess.h"
#include "shader/dialect/rewrite.h"

namespace softshade::dialect {
namespace {

constexpr std::string_view kEs100 = "#define SS_GL_ES 1\n#define SS_VERSION 100\n";

Source Between(std::string_view before, Source source, std::string_view after) {
  Tokens tokens;
  Append(tokens, before);
  Append(tokens, Modernise(source.tokens));
  Append(tokens, after);
  source.tokens = std::move(tokens);
  return source;
}

void RequireFunction(const Source& source, std::string_view name, std::string_view dialect) {
  if (!Mentions(source.tokens, name))
    source.FailAt({}, fmt::format("a {} shader must define {}()", dialect, name));
}

std::string DefinitionsFor(const SourceFile& file) {
  const Tokens tokens = WithoutComments(Lex(file.text));
  if (At(tokens, 0) != "#" || At(tokens, 1) != "version" ||
      At(tokens, 2).kind != Token::Kind::kNumber) {
    return std::string(kEs100);
  }
  const bool is_es = tokens[2] == "100" || At(tokens, 3) == "es";
  return fmt::format("{}#define SS_VERSION {}\n", is_es ? "#define SS_GL_ES 1\n" : "",
                     tokens[2].text);
}

}  // namespace

Dialect Recognise(const SourceFile& file) {
  const Tokens tokens = WithoutComments(Lex(file.text));
  const auto defines = [&](std::string_view type, std::string_view name) {
    for (size_t i = 0; i < tokens.size(); ++i) {
      if (tokens[i] == type && At(tokens, i + 1) == name && At(tokens, i + 2) == "(") return true;
    }
    return false;
  };
  if (Mentions(tokens, "shader_type")) return Dialect::kGodot3;
  // A shader that has been given a main() of its own is plain GLSL, whatever else it defines.
  if (defines("void", "main")) {
    if (file.text.starts_with("/*{") || Mentions(tokens, "isf_FragNormCoord") ||
        Mentions(tokens, "RENDERSIZE")) {
      Source{{file}, {}}.FailAt({}, "ISF shaders are not supported");
    }
    return Dialect::kGlsl;
  }
  if (defines("vec4", "transition") && !defines("void", "mainImage")) return Dialect::kTransition;
  if (Mentions(tokens, "mainImage")) return Dialect::kShadertoy;
  Source{{file}, {}}.FailAt({},
                            "not a shader that softshade knows: it has no shader_type, "
                            "mainImage(), transition() or main()");
}

Source WrapTransition(SourceFile file) {
  Source source = Preprocess({std::move(file)}, kEs100);
  RequireFunction(source, "transition", "GL Transitions");
  return Between(R"(
    uniform sampler2D from, to;
    uniform float progress, ratio;
    uniform vec2 ss_size, ss_from_scale, ss_to_scale;
    out vec4 ss_color;
    vec4 getFromColor(vec2 uv) { return texture(from, 0.5 + (uv - 0.5) * ss_from_scale); }
    vec4 getToColor(vec2 uv) { return texture(to, 0.5 + (uv - 0.5) * ss_to_scale); })",
                 std::move(source),
                 "void main() { ss_color = transition(gl_FragCoord.xy / ss_size); }");
}

Source WrapShadertoy(std::vector<SourceFile> files) {
  Source source = Preprocess(
      std::move(files), "#define SS_GL_ES 1\n#define SS_VERSION 300\n#define HW_PERFORMANCE 1\n");
  RequireFunction(source, "mainImage", "Shadertoy");
  std::string inputs = R"(
    uniform vec3 iResolution, iChannelResolution[4];
    uniform float iTime, iTimeDelta, iFrameRate, iSampleRate, iChannelTime[4];
    uniform int iFrame;
    uniform vec4 iMouse, iDate;
    uniform sampler2D iChannel0, iChannel1, iChannel2, iChannel3;
    out vec4 ss_color;)";
  if (Mentions(source.tokens, "st_assert"))
    inputs += "void st_assert(bool c) {} void st_assert(bool c, int v) {}";
  source.tokens = RenameMain(std::move(source.tokens));
  return Between(inputs, std::move(source),
                 "void main() { vec4 ss_result = vec4(0.0, 0.0, 0.0, 1.0); mainImage(ss_result, "
                 "gl_FragCoord.xy); ss_color = ss_result; }");
}

Source WrapGlsl(SourceFile file) {
  const std::string definitions = DefinitionsFor(file);
  Source source = Preprocess({std::move(file)}, definitions);
  RequireFunction(source, "main", "GLSL");
  const Tokens modern = Modernise(source.tokens);
  Tokens tokens;
  Append(tokens, "uniform vec2 ss_size;");
  const bool has_data = Mentions(modern, "gl_FragData");
  if (has_data) Append(tokens, "out vec4 ss_color[1];");
  if (!has_data && Mentions(modern, "gl_FragColor")) Append(tokens, "out vec4 ss_color;");
  bool has_varying = false;
  for (const TokenSpan part : TopLevel(modern)) {
    const size_t qualifier = FindOutsideBrackets(part, 0, {"varying", "in"});
    if (qualifier == part.size()) {
      Append(tokens, part);
    } else if (const Token& name = At(part, qualifier + 2);
               std::count(modern.begin(), modern.end(), name.text) > 1) {
      if (At(part, qualifier + 1) != "vec2" || At(part, qualifier + 3) != ";" ||
          std::exchange(has_varying, true)) {
        source.FailAt(
            name, fmt::format("the varying '{}' is not supported: with no vertex shader, the only "
                              "input is one vec2, the texture coordinate",
                              name.text));
      }
      Append(tokens, fmt::format("vec2 {} = gl_FragCoord.xy / ss_size;", name.text), name.origin);
    }
  }
  for (Token& token : tokens) {
    if (IsOneOf(token, {"gl_FragColor", "gl_FragData"})) token.text = "ss_color";
  }
  source.tokens = std::move(tokens);
  return source;
}

}  // namespace softshade::dialect
