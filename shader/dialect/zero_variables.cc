// SPIR-V lists a function's variables at its start, so it cannot say that a declaration inside a
// loop runs again. The source has to.
#include <fmt/core.h>

#include <map>
#include <set>

#include "shader/dialect/rewrite.h"
#include "shader/spirv/lower.h"

namespace softshade::dialect {
namespace {

class Zeroer {
 public:
  explicit Zeroer(TokenSpan tokens) : tokens_(tokens) {}

  Tokens Run() && {
    int depth = 0;
    for (size_t i = 0; i < tokens_.size(); ++i) {
      const Token& before = At(tokens_, i - 1);
      if (IsOneOf(tokens_[i], {"struct", "uniform"})) {
        if (tokens_[i] == "struct") structs_.insert(At(tokens_, i + 1).text);
        i = FindOutsideBrackets(tokens_, i, {";"});
        continue;
      }
      if (tokens_[i] == "{" && depth++ == 0 && before == ")") ZeroParameters(i);
      if (tokens_[i] == "}") --depth;
      const bool starts_for = before == "(" && At(tokens_, i - 2) == "for";
      if (i == 0 || starts_for || IsOneOf(before, {";", "{", "}"}))
        ZeroDeclaration(i, depth > 0 && !starts_for);
    }
    Tokens zeroed;
    Append(zeroed, fmt::format("float {} = 0.0; bool {};", spirv::kUnsetName, spirv::kFreshName));
    for (size_t i = 0; i < tokens_.size(); ++i) {
      zeroed.push_back(tokens_[i]);
      if (after_.contains(i)) Append(zeroed, after_[i], tokens_[i].origin);
    }
    return zeroed;
  }

 private:
  static std::string Zero(const Token& type) {
    return fmt::format("{}({})", type.text, spirv::kUnsetName);
  }

  // Arrays and structs have no short zero, so they get a mark that the lowering knows.
  static std::string Mark(const Token& name) {
    return fmt::format("{0} = true; {1} = {1};", spirv::kFreshName, name.text);
  }

  size_t PastBrackets(size_t i) const {
    return At(tokens_, i) == "[" ? Closing(tokens_, i) + 1 : i;
  }

  void ZeroDeclaration(size_t start, bool statement_may_follow) {
    const Token& type = tokens_[start];
    if (!IsBasicType(type) && !structs_.contains(type.text)) return;
    const size_t first = PastBrackets(start + 1);
    std::string marks;
    size_t i = first;
    while (At(tokens_, i).kind == Token::Kind::kWord && At(tokens_, i + 1) != "(") {
      const size_t end = PastBrackets(i + 1);
      if (At(tokens_, end) != "=") {
        if (IsBasicType(type) && first == start + 1 && end == i + 1) {
          after_[i] = "= " + Zero(type);
        } else {
          marks += Mark(tokens_[i]);
        }
      }
      i = FindOutsideBrackets(tokens_, end, {",", ";"});
      if (At(tokens_, i) != ",") break;
      ++i;
    }
    if (statement_may_follow && !marks.empty()) after_[i] += marks;
  }

  void ZeroParameters(size_t body) {
    for (size_t i = body - 1; i > 0 && tokens_[i] != "("; --i) {
      if (tokens_[i] != "out") continue;
      const Token& name = At(tokens_, PastBrackets(i + 2));
      if (name.kind != Token::Kind::kWord) continue;
      const bool is_plain = IsBasicType(tokens_[i + 1]) && IsOneOf(At(tokens_, i + 3), {",", ")"});
      after_[body] +=
          is_plain ? fmt::format("{} = {};", name.text, Zero(tokens_[i + 1])) : Mark(name);
    }
  }

  TokenSpan tokens_;
  std::set<std::string_view> structs_;
  std::map<size_t, std::string> after_;  // Code to put after a token.
};

}  // namespace

Tokens ZeroVariables(TokenSpan tokens) { return Zeroer(tokens).Run(); }

}  // namespace softshade::dialect
