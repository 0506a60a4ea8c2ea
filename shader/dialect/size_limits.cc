#include "shader/dialect/size_limits.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "core/limits.h"

namespace softshade::dialect {
namespace {

void CheckCount(const Source& source, const Token& at, int count, int limit,
                std::string_view what) {
  if (count > limit) source.FailAt(at, fmt::format("past the limit of {} {}", limit, what));
}

// A struct of two of the struct before it doubles, so a few lines can hold billions of members.
void CheckStructs(const Source& source) {
  const TokenSpan tokens = source.tokens;
  std::map<std::string_view, int> members;
  for (size_t i = 0, count = 0; i < tokens.size(); ++i) {
    if (tokens[i] != "struct" || At(tokens, i + 2) != "{") continue;
    CheckCount(source, tokens[i], static_cast<int>(++count), limits::kStructs, "structs");
    int total = 0;
    int each = 1;
    for (const Token& token : tokens.first(Closing(tokens, i + 2)).subspan(i + 2)) {
      if (const auto inner = members.find(token.text); inner != members.end())
        each = std::max(each, inner->second);
      if (IsOneOf(token, {",", ";"})) total += each;
      if (token == ";") each = 1;
      CheckCount(source, token, total, limits::kArrayScalars, "numbers in a struct");
    }
    int& known = members[tokens[i + 1].text];
    known = std::max(known, total);
  }
}

// Each use of a name may call another of its overloads.
void CheckCalls(const Source& source, const std::vector<TokenSpan>& parts) {
  std::map<std::string_view, int> overloads;
  int count = 0;
  for (const TokenSpan part : parts) {
    std::map<std::string_view, int> uses;
    for (const Token& token : part) {
      const auto known = overloads.find(token.text);
      if (known != overloads.end() && ++uses[token.text] <= known->second)
        CheckCount(source, token, ++count, limits::kCallers, "pairs of a function and its caller");
    }
    if (const size_t open = FindOutsideBrackets(part, 0, {"(", "="}); At(part, open) == "(")
      ++overloads[At(part, open - 1).text];
  }
}

}  // namespace

void CheckNesting(const Source& source) {
  // Each operator of an expression, and each `else`, is one more level of glslang's tree.
  constexpr int kLongestChain = 10 * limits::kNesting;
  std::vector<int> chains{0};  // By open bracket.
  int total = 0;
  for (size_t i = 0; i < source.tokens.size(); ++i) {
    const Token& token = source.tokens[i];
    const Token& next = At(source.tokens, i + 1);
    if (IsOneOf(token, {"(", "[", "{"})) {
      chains.push_back(0);
    } else if (IsOneOf(token, {")", "]", "}"})) {
      total -= std::exchange(chains.back(), 0);
      if (chains.size() > 1) chains.pop_back();
    } else if (token.kind == Token::Kind::kSymbol || IsOneOf(token, {"if", "for", "while", "do"})) {
      ++chains.back();
      ++total;
    }
    if ((IsOneOf(token, {",", ";", "}"}) && next != "else") || (token == "#" && next == "define"))
      total -= std::exchange(chains.back(), 0);
    CheckCount(source, token, static_cast<int>(chains.size()) - 1, limits::kNesting,
               "nested brackets");
    CheckCount(source, token, total, kLongestChain, "nested operators");
  }
}

void CheckCounts(const Source& source) {
  const std::vector<TokenSpan> parts = TopLevel(source.tokens);
  for (int count = 0; const TokenSpan part : parts)
    CheckCount(source, part.front(), ++count, limits::kDeclarations, "global declarations");
  for (int count = 0; const Token& token : source.tokens) {
    if (IsOneOf(token, {"if", "for", "while", "switch", "case", "?", "&&", "||"}))
      CheckCount(source, token, ++count, limits::kBranches, "branches and loops");
  }
  CheckStructs(source);
  CheckCalls(source, parts);
}

}  // namespace softshade::dialect
