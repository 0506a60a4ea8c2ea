#include <fmt/core.h>

#include <map>

#include "shader/dialect/rewrite.h"
#include "shader/spirv/lower.h"

namespace softshade::dialect {
namespace {

using Range = std::pair<size_t, size_t>;

// The tokens from `i` that may have to be a constant expression. Erring towards too many only
// leaves some folding to glslang.
Range ConstantFrom(TokenSpan tokens, size_t i) {
  const Token& token = tokens[i];
  if (token == "[") return {i, Closing(tokens, i)};
  if (token == "case") return {i, FindOutsideBrackets(tokens, i, {":"})};
  if (token == "uniform") return {i, FindOutsideBrackets(tokens, i, {";"})};
  const bool takes_constant = token == "layout" || token.text.starts_with("textureGather") ||
                              (token.text.starts_with("tex") && token.text.ends_with("Offset"));
  return {i, takes_constant ? Closing(tokens, i + 1) : i};
}

}  // namespace

Tokens HideLiterals(TokenSpan tokens) {
  std::multimap<std::string_view, Range> declarations;  // Of constants, by each name they declare.
  std::vector<Range> pending;
  std::vector<bool> declares(tokens.size());
  for (size_t i = 0; i < tokens.size(); ++i) {
    if (const Range range = ConstantFrom(tokens, i); range.second > i) pending.push_back(range);
    if (tokens[i] != "const") continue;
    const size_t end = FindOutsideBrackets(tokens, i, {";", ")"});
    if (At(tokens, end) != ";") continue;  // A parameter.
    declares[i] = true;
    for (size_t k = i + 1; k < end; k = Closing(tokens, k) + 1) {
      if (tokens[k].kind == Token::Kind::kWord && !IsBasicType(tokens[k]) &&
          IsOneOf(tokens[k + 1], {"=", "["})) {
        declarations.emplace(tokens[k].text, Range(i, end));
      }
    }
  }

  std::vector<bool> stays(tokens.size());
  while (!pending.empty()) {
    const auto [begin, end] = pending.back();
    pending.pop_back();
    for (size_t i = begin; i < std::min(end, tokens.size()); ++i) {
      stays[i] = true;
      while (const auto declaration = declarations.extract(tokens[i].text))
        pending.push_back(declaration.mapped());
    }
  }

  Tokens hidden;
  Append(hidden, fmt::format("float {};", spirv::kZeroName));
  for (size_t i = 0; i < tokens.size(); ++i) {
    if (!stays[i] && IsFloatLiteral(tokens[i])) {
      Append(hidden, fmt::format("({} + {})", spirv::kZeroName, tokens[i].text), tokens[i].origin);
    } else if (stays[i] || !declares[i]) {
      hidden.push_back(tokens[i]);
    }
  }
  return hidden;
}

}  // namespace softshade::dialect
