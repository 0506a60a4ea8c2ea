#include "shader/dialect/tokens.h"

#include <algorithm>
#include <set>

#include "shader/spirv/glslang.h"

namespace softshade::dialect {
namespace {

using Kind = Token::Kind;

bool IsDigit(char c) { return c >= '0' && c <= '9'; }
bool IsWordPart(char c) {
  return IsDigit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

size_t NumberLength(std::string_view text) {
  const bool is_hex = text.starts_with("0x") || text.starts_with("0X");
  size_t length = 1;
  while (length < text.size()) {
    const char c = text[length];
    const bool is_exponent_sign =
        (c == '+' || c == '-') && !is_hex && (text[length - 1] == 'e' || text[length - 1] == 'E');
    if (!IsWordPart(c) && c != '.' && !is_exponent_sign) break;
    ++length;
  }
  return length;
}

std::pair<Kind, size_t> NextToken(std::string_view text, bool can_close_comment) {
  if (text.starts_with("//")) {
    size_t end = text.find('\n');
    while (end != std::string_view::npos && text[end - 1] == '\\') end = text.find('\n', end + 1);
    return {Kind::kComment, end};
  }
  if (text.starts_with("/*")) {
    const size_t end = can_close_comment ? text.find("*/", 2) : std::string_view::npos;
    // One that is never closed is left for glslang to report.
    if (end != std::string_view::npos) return {Kind::kComment, end + 2};
    return {Kind::kSymbol, 2};
  }
  if (text[0] == '"') {
    const size_t end = text.find_first_of("\"\n", 1);
    if (end != std::string_view::npos && text[end] == '"') return {Kind::kString, end + 1};
  }
  if (IsDigit(text[0]) || (text.size() > 1 && text[0] == '.' && IsDigit(text[1]))) {
    return {Kind::kNumber, NumberLength(text)};
  }
  if (IsWordPart(text[0])) {
    return {Kind::kWord, std::find_if_not(text.begin(), text.end(), IsWordPart) - text.begin()};
  }
  for (const std::string_view symbol :
       {"<<=", ">>=", "++", "--", "<<", ">>", "<=", ">=", "==", "!=", "&&",
        "||",  "^^",  "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^="}) {
    if (text.starts_with(symbol)) return {Kind::kSymbol, symbol.size()};
  }
  return {Kind::kSymbol, 1};
}

int Nesting(const Token& token) {
  if (token.kind != Kind::kSymbol) return 0;
  const char c = token.text[0];
  return c == '(' || c == '[' || c == '{' ? 1 : c == ')' || c == ']' || c == '}' ? -1 : 0;
}

}  // namespace

Tokens Lex(std::string_view text, Origin start) {
  constexpr std::string_view kNoBreakSpace = "\xC2\xA0";  // Code copied from a web page has them.
  const char* const last_close = text.data() + (text.rfind("*/") + 1);
  Tokens tokens;
  for (bool spaced = true; !text.empty();) {
    std::string_view taken =
        text.substr(0, text.starts_with(kNoBreakSpace) || text.starts_with("\\\n") ? 2 : 1);
    if (taken.size() == 1 &&
        std::string_view(" \t\n\r\f\v").find(taken) == std::string_view::npos) {
      const auto [kind, length] = NextToken(text, text.data() < last_close);
      taken = text.substr(0, length);
      tokens.push_back({kind, std::string(taken), start, spaced});
      spaced = kind == Kind::kComment;
    } else {
      spaced = true;
    }
    if (start.file >= 0)
      start.line += static_cast<int>(std::count(taken.begin(), taken.end(), '\n'));
    text.remove_prefix(taken.size());
  }
  return tokens;
}

Tokens WithoutComments(Tokens tokens) {
  std::erase_if(tokens, [](const Token& token) { return token.kind == Kind::kComment; });
  return tokens;
}

void Append(Tokens& tokens, std::string_view code, Origin origin) {
  for (Token& token : WithoutComments(Lex(code))) {
    token.origin = origin;
    tokens.push_back(std::move(token));
  }
}

void Append(Tokens& tokens, TokenSpan more) {
  tokens.insert(tokens.end(), more.begin(), more.end());
}

const Token& At(TokenSpan tokens, size_t i) {
  static const Token kNone{Kind::kComment, "", {}};
  return i < tokens.size() ? tokens[i] : kNone;
}

size_t Closing(TokenSpan tokens, size_t open) {
  int depth = 0;
  for (size_t i = open; i < tokens.size(); ++i) {
    depth += Nesting(tokens[i]);
    if (depth <= 0) return i;
  }
  return tokens.size();
}

size_t FindOutsideBrackets(TokenSpan tokens, size_t start,
                           std::initializer_list<std::string_view> symbols) {
  for (size_t i = start; i < tokens.size(); i = Closing(tokens, i) + 1) {
    if (IsOneOf(tokens[i], symbols)) return i;
  }
  return tokens.size();
}

std::vector<TokenSpan> TopLevel(TokenSpan tokens) {
  std::vector<TokenSpan> parts;
  for (size_t start = 0, i = 0; start < tokens.size(); ++i) {
    const bool is_body = At(tokens, i) == "{" && At(tokens, i - 1) == ")";
    i = std::min(Closing(tokens, i), tokens.size() - 1);
    if (is_body || tokens[i] == ";" || i + 1 == tokens.size()) {
      parts.push_back(tokens.subspan(start, i + 1 - start));
      start = i + 1;
    }
  }
  return parts;
}

bool Mentions(TokenSpan tokens, std::string_view word) {
  return std::find(tokens.begin(), tokens.end(), word) != tokens.end();
}

bool IsOneOf(const Token& token, std::initializer_list<std::string_view> words) {
  return std::find(words.begin(), words.end(), token.text) != words.end();
}

bool IsFloatLiteral(const Token& token) {
  return token.kind == Kind::kNumber && token.text.find_first_of("xX") == std::string::npos &&
         token.text.find_first_of(".eEfF") != std::string::npos;
}

bool IsBasicType(const Token& token) {
  static const std::set<std::string_view> kTypes = {
      "float",  "int",    "uint",   "bool",   "vec2",   "vec3",   "vec4",
      "ivec2",  "ivec3",  "ivec4",  "uvec2",  "uvec3",  "uvec4",  "bvec2",
      "bvec3",  "bvec4",  "mat2",   "mat3",   "mat4",   "mat2x2", "mat2x3",
      "mat2x4", "mat3x2", "mat3x3", "mat3x4", "mat4x2", "mat4x3", "mat4x4"};
  return token.kind == Kind::kWord && kTypes.contains(token.text);
}

GlslText Print(TokenSpan tokens, std::vector<SourceFile> files) {
  GlslText glsl{std::string(spirv::kHeader), {}, std::move(files)};
  glsl.origins.resize(static_cast<size_t>(std::count(glsl.text.begin(), glsl.text.end(), '\n')));
  for (size_t i = 0; i < tokens.size(); ++i) {
    const bool ends_ours = i > 0 && tokens[i].origin.file < 0 && tokens[i - 1] == ";";
    if (i == 0 || tokens[i].origin != tokens[i - 1].origin || ends_ours) {
      if (i > 0) glsl.text += '\n';
      glsl.origins.push_back(tokens[i].origin);
    } else {
      glsl.text += ' ';
    }
    glsl.text += tokens[i].text;
  }
  glsl.text += '\n';
  return glsl;
}

}  // namespace softshade::dialect
