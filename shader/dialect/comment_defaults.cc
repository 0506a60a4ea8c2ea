#include "shader/dialect/comment_defaults.h"

#include <charconv>

#include "shader/dialect/tokens.h"

namespace softshade::dialect {
namespace {

// A signed literal, or a constructor of them. What follows it is prose.
Numbers ReadValue(TokenSpan tokens) {
  const bool is_constructor = IsBasicType(At(tokens, 0)) && At(tokens, 1) == "(";
  Numbers numbers;
  for (size_t i = is_constructor ? 2 : 0;; i += 2) {
    const double sign = At(tokens, i) == "-" ? -1 : 1;
    if (IsOneOf(At(tokens, i), {"-", "+"})) ++i;
    const std::string& text = At(tokens, i).text;
    double number = text == "true" ? 1 : 0;
    if (text != "true" && text != "false" &&
        std::from_chars(text.data(), text.data() + text.size(), number).ec != std::errc()) {
      return {};
    }
    numbers.push_back(sign * number);
    if (is_constructor && At(tokens, i + 1) == ",") continue;
    const bool is_whole =
        is_constructor ? At(tokens, i + 1) == ")" : !IsOneOf(At(tokens, i + 1), {"*", "/", "+"});
    return is_whole ? numbers : Numbers();
  }
}

std::optional<CommentDefault> ReadComment(const Token& comment) {
  if (comment.kind != Token::Kind::kComment) return std::nullopt;
  const size_t marks = comment.text.starts_with("/*") ? 4 : 2;
  const Tokens tokens = Lex(std::string_view(comment.text).substr(2, comment.text.size() - marks));
  if (At(tokens, 0) != "=") return std::nullopt;
  return CommentDefault{ReadValue(TokenSpan(tokens).subspan(1)), comment.origin};
}

}  // namespace

std::map<std::string, CommentDefault> CommentDefaults(const std::vector<SourceFile>& files) {
  std::map<std::string, CommentDefault> defaults;
  for (int index = 0; const SourceFile& file : files) {
    const Tokens tokens = Lex(file.text, {index++, file.first_line});
    for (size_t i = 0; i < tokens.size(); ++i) {
      if (tokens[i] != "uniform") continue;
      const size_t end = FindOutsideBrackets(tokens, i, {";"});
      const bool on_its_line = At(tokens, end + 1).origin == At(tokens, end).origin;
      const std::optional<CommentDefault> shared =
          on_its_line ? ReadComment(At(tokens, end + 1)) : std::nullopt;
      for (; i < end; ++i) {
        const Token& next = At(tokens, i + 1);
        const bool is_name = tokens[i].kind == Token::Kind::kWord &&
                             (next.kind == Token::Kind::kComment || IsOneOf(next, {",", ";"}));
        const std::optional<CommentDefault> own = ReadComment(next);
        if (is_name && (own || shared)) defaults[tokens[i].text] = own ? *own : *shared;
      }
    }
  }
  return defaults;
}

}  // namespace softshade::dialect
