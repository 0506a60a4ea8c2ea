// GLSL as a list of tokens. The dialects rewrite these; only glslang parses the language.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "shader/glsl_text.h"

namespace softshade::dialect {

struct Token {
  enum class Kind : uint8_t { kWord, kNumber, kSymbol, kString, kComment };

  Kind kind = Kind::kSymbol;
  std::string text;
  Origin origin;
  bool spaced = true;  // Space comes before it, which matters in a #define.

  bool operator==(std::string_view other) const { return text == other; }
};

using Tokens = std::vector<Token>;
using TokenSpan = std::span<const Token>;

// Splits `text`, comments included, whose first line is at `start`.
Tokens Lex(std::string_view text, Origin start = {});
Tokens WithoutComments(Tokens tokens);

// Adds code of our own, which errors attribute to `origin`.
void Append(Tokens& tokens, std::string_view code, Origin origin = {});
void Append(Tokens& tokens, TokenSpan more);

// tokens[i], or an empty token if there is none.
const Token& At(TokenSpan tokens, size_t i);

// The index of the bracket that closes the one at `open`, or the size if none does.
size_t Closing(TokenSpan tokens, size_t open);

// The first of `symbols` from `start` on that is outside brackets, or the size.
size_t FindOutsideBrackets(TokenSpan tokens, size_t start,
                           std::initializer_list<std::string_view> symbols);

// The global declarations and function definitions.
std::vector<TokenSpan> TopLevel(TokenSpan tokens);

bool Mentions(TokenSpan tokens, std::string_view word);
bool IsOneOf(const Token& token, std::initializer_list<std::string_view> words);
bool IsFloatLiteral(const Token& token);

// A scalar, vector or matrix type.
bool IsBasicType(const Token& token);

GlslText Print(TokenSpan tokens, std::vector<SourceFile> files);

// A user's code on its way to becoming a shader.
struct Source {
  std::vector<SourceFile> files;
  Tokens tokens;

  [[noreturn]] void FailAt(const Token& token, std::string_view message) const {
    GlslText{{}, {}, files}.FailAt(token.origin, message);
  }
};

}  // namespace softshade::dialect
