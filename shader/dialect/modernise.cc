#include <map>
#include <set>
#include <utility>

#include "shader/dialect/rewrite.h"

namespace softshade::dialect {
namespace {

// Free names in GLSL ES 1.00, ES 3.00 or Godot, but not in GLSL 4.00.
bool IsLaterKeyword(std::string_view name) {
  // clang-format off
  static const std::set<std::string_view> kWords = {
      "active", "asm", "attribute", "buffer", "cast", "centroid", "class", "coherent", "common",
      "dmat2", "dmat3", "dmat4", "double", "dvec2", "dvec3", "dvec4", "enum", "extern",
      "external", "filter", "fixed", "flat", "fvec2", "fvec3", "fvec4", "goto", "half", "hvec2",
      "hvec3", "hvec4", "image1D", "image2D", "image3D", "imageBuffer", "imageCube", "inline",
      "input", "interface", "invariant", "layout", "long", "namespace", "noinline",
      "noperspective", "output", "packed", "partition", "patch", "precise", "public", "readonly",
      "resource", "restrict", "row_major", "sample", "shared", "short", "sizeof", "smooth",
      "static", "subroutine", "superp", "template", "this", "typedef", "union", "unsigned",
      "using", "volatile", "writeonly"};
  // clang-format on
  return kWords.contains(name) || name.starts_with("gl_") ||
         name.find("__") != std::string_view::npos;
}

bool IsLaterFunction(std::string_view name) {
  // clang-format off
  static const std::set<std::string_view> kFunctions = {
      "acosh", "asinh", "atanh", "bitCount", "bitfieldExtract", "bitfieldInsert",
      "bitfieldReverse", "cosh", "determinant", "findLSB", "findMSB", "floatBitsToInt",
      "floatBitsToUint", "fma", "frexp", "imulExtended", "intBitsToFloat", "inverse", "isinf",
      "isnan", "ldexp", "max3", "mid3", "min3", "modf", "noise1", "noise2", "noise3", "noise4",
      "outerProduct", "packHalf2x16", "packSnorm2x16", "packSnorm4x8", "packUnorm2x16",
      "packUnorm4x8", "round", "roundEven", "shadow2D", "sinh", "tanh", "texelFetch", "texture",
      "texture1D", "texture2D", "texture2DLod", "texture3D", "textureCube", "textureGather",
      "textureGrad", "textureLod", "textureOffset", "textureProj", "textureSize", "transpose",
      "trunc", "uaddCarry", "uintBitsToFloat", "umulExtended", "unpackHalf2x16",
      "unpackSnorm2x16", "unpackSnorm4x8", "unpackUnorm2x16", "unpackUnorm4x8", "usubBorrow"};
  // clang-format on
  return kFunctions.contains(name);
}

std::string_view PresentName(std::string_view function) {
  static const std::map<std::string_view, std::string_view> kNames = {
      {"texture2D", "texture"},
      {"texture2DProj", "textureProj"},
      {"texture2DLod", "textureLod"},
      {"texture2DLodEXT", "textureLod"},
      {"texture2DProjLod", "textureProjLod"},
      {"texture2DProjLodEXT", "textureProjLod"},
      {"texture2DGradEXT", "textureGrad"},
      {"texture2DGradARB", "textureGrad"},
      {"texture2DProjGradEXT", "textureProjGrad"},
      {"textureCube", "texture"},
      {"texture3D", "texture"}};
  const auto name = kNames.find(function);
  return name == kNames.end() ? function : name->second;
}

}  // namespace

Tokens Modernise(TokenSpan tokens) {
  // A name after a type is being declared. A keyword between commas can only be a name too.
  std::set<std::string_view> structs;
  std::set<std::string_view> variables;
  std::set<std::string_view> functions;
  for (size_t i = 1; i < tokens.size(); ++i) {
    const Token& before = tokens[i - 1];
    const std::string& name = tokens[i].text;
    if (tokens[i].kind != Token::Kind::kWord) continue;
    if (before == "struct") structs.insert(name);
    const bool is_keyword = IsLaterKeyword(name);
    if (!is_keyword && !IsLaterFunction(name)) continue;
    const bool is_call = At(tokens, i + 1) == "(";
    if (IsBasicType(before) || structs.contains(before.text) ||
        IsOneOf(before, {"void", "sampler2D", "sampler2DArray", "struct", "]"}) ||
        (before == "," && !is_call && !name.starts_with("gl_") &&
         At(tokens, i + 1).kind == Token::Kind::kSymbol)) {
      if (is_call || is_keyword || before == "struct") functions.insert(name);
      variables.insert(name);
    }
  }
  variables.erase("gl_FragCoord");

  Tokens modern;
  for (size_t i = 0; i < tokens.size(); ++i) {
    if (tokens[i] == "precision" && IsOneOf(At(tokens, i + 1), {"lowp", "mediump", "highp"})) {
      i = FindOutsideBrackets(tokens, i, {";"});
      continue;
    }
    if (IsOneOf(tokens[i], {"lowp", "mediump", "highp"})) continue;
    Token token = tokens[i];
    const bool is_call = At(tokens, i + 1) == "(";
    if ((is_call ? functions : variables).contains(token.text)) {
      token.text.insert(0, kRenamed);
    } else if (is_call) {
      token.text = std::string(PresentName(token.text));
    }
    modern.push_back(std::move(token));
  }
  return modern;
}

Tokens RenameMain(Tokens tokens) {
  for (Token& token : tokens) {
    if (token == "main") token.text.insert(0, kRenamed);
  }
  return tokens;
}

}  // namespace softshade::dialect
