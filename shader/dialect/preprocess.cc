#include "shader/dialect/preprocess.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/error.h"
#include "core/job_text.h"
#include "core/limits.h"
#include "shader/dialect/macro_growth.h"
#include "shader/dialect/size_limits.h"
#include "shader/spirv/glslang.h"

namespace softshade::dialect {
namespace {

// glslang would give these the values of desktop GLSL, and of our own text.
const std::map<std::string_view, std::string_view> kOwnMacros = {
    {"GL_ES", "SS_GL_ES"}, {"__VERSION__", "SS_VERSION"}, {"__LINE__", "SS_LINE"}};

// A line as the preprocessor sees it: continued lines are one.
std::vector<Tokens> LogicalLines(const SourceFile& file, int index) {
  std::vector<bool> continues;  // By physical line.
  for (size_t at = 0; (at = file.text.find('\n', at)) != std::string::npos; ++at) {
    continues.push_back(at > 0 && file.text[at - 1] == '\\');
  }
  std::vector<Tokens> lines;
  int last_line = -1;  // Of the logical line so far.
  for (Token& token : Lex(file.text, {index, file.first_line})) {
    if (token.origin.line > last_line) lines.emplace_back();
    const auto more_lines = std::count(token.text.begin(), token.text.end(), '\n');
    last_line = std::max(last_line, token.origin.line + static_cast<int>(more_lines));
    while (static_cast<size_t>(last_line - file.first_line) < continues.size() &&
           continues[static_cast<size_t>(last_line - file.first_line)]) {
      ++last_line;
    }
    if (token.kind != Token::Kind::kComment) lines.back().push_back(std::move(token));
  }
  std::erase_if(lines, [](const Tokens& line) { return line.empty(); });
  return lines;
}

class Joiner {
 public:
  Joiner(std::vector<SourceFile> files, const Includer& includer) : includer_(includer) {
    glsl.files = std::move(files);
  }

  void Add(int index, int depth) {
    for (Tokens& line : LogicalLines(glsl.files[static_cast<size_t>(index)], index)) {
      const Token& directive = line[0] == "#" ? At(line, 1) : At({}, 0);
      if (directive == "include") {
        Include(line, depth);
      } else if (!IsOneOf(directive, {"version", "extension", "pragma", "line"})) {
        tokens_ += line.size();
        if (tokens_ > limits::kTokens)
          glsl.FailAt(line[0].origin, fmt::format("past the limit of {} tokens", limits::kTokens));
        lines.push_back(std::move(line));
      }
    }
  }

  GlslText glsl;
  std::vector<Tokens> lines;

 private:
  void Include(const Tokens& line, int depth) {
    const Origin origin = line[0].origin;
    if (!includer_) glsl.FailAt(origin, "#include is not supported in this dialect");
    const std::string& quoted = At(line, 2).text;
    if (At(line, 2).kind != Token::Kind::kString) glsl.FailAt(origin, "#include needs a \"path\"");
    if (depth == limits::kIncludeDepth) {
      glsl.FailAt(origin, fmt::format("includes nest past the limit of {}", limits::kIncludeDepth));
    }
    std::optional<SourceFile> file;
    try {
      file = includer_(quoted.substr(1, quoted.size() - 2),
                       glsl.files[static_cast<size_t>(origin.file)]);
    } catch (const Error& error) {
      glsl.FailAt(origin, error.what());
    }
    if (!file) return;
    file->included_at = origin;
    glsl.files.push_back(std::move(*file));
    Add(static_cast<int>(glsl.files.size()) - 1, depth + 1);
  }

  const Includer& includer_;
  size_t tokens_ = 0;
};

void PrintLine(TokenSpan line, const std::set<std::string>& unary_macros, GlslText& glsl) {
  const bool is_directive = line[0] == "#";
  for (size_t i = 0; i < line.size(); ++i) {
    if (i == 0 || (!is_directive && line[i].origin != line[i - 1].origin)) {
      glsl.text += '\n';
      glsl.origins.push_back(line[i].origin);
    } else if (line[i].spaced) {
      glsl.text += ' ';
    }
    // glslang 12 takes F() to have no argument, where the language gives it an empty one.
    if (line[i] == ")" && At(line, i - 1) == "(" && unary_macros.contains(At(line, i - 2).text))
      glsl.text += "SS_EMPTY";
    const auto own = kOwnMacros.find(line[i].text);
    glsl.text += own != kOwnMacros.end() ? own->second : line[i].text;
  }
}

std::string Flattened(const std::vector<SourceFile>& files, int index) {
  const SourceFile& file = files[static_cast<size_t>(index)];
  std::set<int> includes;
  for (const Tokens& line : LogicalLines(file, index)) {
    if (line[0] == "#" && At(line, 1) == "include") includes.insert(line[0].origin.line);
  }
  std::string text;
  for (int number = file.first_line; const std::string_view line : Split(file.text, '\n')) {
    const Origin here{index, number++};
    const auto included = std::find_if(files.begin(), files.end(), [&](const SourceFile& other) {
      return other.included_at == here;
    });
    if (included != files.end())
      text += Flattened(files, static_cast<int>(included - files.begin()));
    if (!includes.contains(here.line)) text.append(line).push_back('\n');
  }
  return text;
}

Tokens Expanded(const std::vector<Tokens>& lines, std::string_view definitions, GlslText glsl) {
  CheckMacroGrowth(lines, glsl);
  glsl.text = fmt::format("#version 400\n#define SS_EMPTY\n{}", definitions);
  glsl.origins.resize(static_cast<size_t>(std::count(glsl.text.begin(), glsl.text.end(), '\n')) +
                      1);
  std::set<std::string> unary_macros;
  for (const Tokens& line : lines) {
    if (At(line, 1) == "define" && At(line, 3) == "(" && !line[3].spaced && At(line, 5) == ")" &&
        line[4] != ")")
      unary_macros.insert(line[2].text);
  }
  for (const Tokens& line : lines) PrintLine(line, unary_macros, glsl);
  glsl.text += '\n';
  Tokens tokens;
  int directive_line = 0;
  for (Token& token : Lex(spirv::Preprocess(glsl), {0, 1})) {
    if (token == "#") directive_line = token.origin.line;
    if (token.origin.line == directive_line) continue;
    token.origin = glsl.OriginOf(token.origin.line);
    if (token == "SS_LINE")
      token = {Token::Kind::kNumber, std::to_string(token.origin.line), token.origin};
    tokens.push_back(std::move(token));
  }
  return tokens;
}

}  // namespace

std::string WithIncludes(const std::vector<SourceFile>& files) { return Flattened(files, 0); }

Source Preprocess(std::vector<SourceFile> files, std::string_view definitions,
                  const Includer& includer) {
  const int count = static_cast<int>(files.size());
  Joiner joiner(std::move(files), includer);
  for (int i = 0; i < count; ++i) joiner.Add(i, 0);
  Source source{joiner.glsl.files, {}};
  for (const Tokens& line : joiner.lines) Append(source.tokens, line);
  CheckNesting(source);
  const Tokens defined = Lex(definitions);
  const bool has_macros =
      std::any_of(source.tokens.begin(), source.tokens.end(), [&](const Token& token) {
        return token == "#" || kOwnMacros.contains(token.text) ||
               (token.kind == Token::Kind::kWord && Mentions(defined, token.text));
      });
  if (has_macros) {
    source.tokens = Expanded(joiner.lines, definitions, std::move(joiner.glsl));
    CheckNesting(source);
  }
  CheckCounts(source);
  return source;
}

}  // namespace softshade::dialect
