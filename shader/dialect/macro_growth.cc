#include "shader/dialect/macro_growth.h"

#include <fmt/core.h>

#include <map>
#include <optional>

#include "core/limits.h"

namespace softshade::dialect {
namespace {

struct Macro {
  bool takes_arguments = false;
  std::vector<std::string_view> parameters;
  TokenSpan body;
  bool expanding = false;
};

// What an argument expands to: its size, and its last token, which may be a macro's name that
// takes its arguments from where the argument is put.
struct Expansion {
  size_t size = 0;
  std::string_view last;
  std::string_view written;  // Its last token before expanding, which is what ## joins.
};
using Arguments = std::map<std::string_view, Expansion>;

class Counter {
 public:
  explicit Counter(const GlslText& glsl) : glsl_(glsl) {}

  // Conditions are not evaluated, so every definition of a name counts, and the largest wins.
  void Define(TokenSpan line) {
    Macro macro;
    size_t body = 3;
    macro.takes_arguments = At(line, body) == "(" && !line[body].spaced;
    if (macro.takes_arguments) {
      for (; body < line.size() && line[body] != ")"; ++body) {
        if (line[body].kind == Token::Kind::kWord) macro.parameters.emplace_back(line[body].text);
      }
      ++body;
    }
    macro.body = line.subspan(std::min(body, line.size()));
    macros_[At(line, 2).text].push_back(macro);
  }

  void Undefine(TokenSpan line) { macros_.erase(At(line, 2).text); }

  void Count(TokenSpan text) { total_ += Expand(text, {}, 0).size; }

 private:
  // The token or argument at `i`, with those that ## joins to it. Moves `i` to the last of them.
  Expansion ReadToken(TokenSpan text, size_t& i, const Arguments& arguments) const {
    const auto at = [&](size_t k) {
      const std::string& word = At(text, k).text;
      const auto argument = arguments.find(word);
      // A very long token counts as several.
      return argument != arguments.end() ? argument->second
                                         : Expansion{1 + word.size() / 32, word, word};
    };
    Expansion part = at(i);
    for (std::string joined; At(text, i + 1) == "#" && At(text, i + 2) == "#";) {
      if (joined.empty()) joined = part.written;
      const Expansion next = at(i += 3);
      const auto macro = macros_.find(joined.append(next.written));
      part = {part.size + next.size, macro != macros_.end() ? macro->first : ""};
    }
    return part;
  }

  Expansion Expand(TokenSpan text, const Arguments& arguments, int depth) {
    Expansion all;
    for (size_t i = 0; i < text.size(); ++i) {
      if (depth == 0) origin_ = text[i].origin;
      Expansion part = ReadToken(text, i, arguments);
      const std::string_view written = part.last;
      for (bool is_first = true;
           macros_.contains(part.last) && (is_first || At(text, i + 1) == "("); is_first = false) {
        const size_t before = i;
        const Expansion called = Call(macros_[part.last], text, i, arguments, depth);
        if (called.size > 0) part = {part.size - 1 + called.size, called.last};
        if (called.size == 0 || (!is_first && i == before)) break;
      }
      all = {all.size + part.size, part.last, written};
      if (total_ + all.size > limits::kTokens || ++work_ > 10 * limits::kTokens ||
          depth > limits::kNesting) {
        glsl_.FailAt(origin_, fmt::format("macros expand past the limit of {} tokens or {} levels",
                                          limits::kTokens, limits::kNesting));
      }
    }
    return all;
  }

  // Expands the macro named at `i`, and moves `i` past its arguments.
  Expansion Call(std::vector<Macro>& definitions, TokenSpan text, size_t& i, const Arguments& outer,
                 int depth) {
    Expansion largest;
    std::optional<std::vector<Expansion>> values;
    for (Macro& macro : definitions) {
      ++work_;
      if (macro.expanding) continue;
      if (macro.takes_arguments && !values) {
        if (At(text, i + 1) != "(") continue;
        const TokenSpan list = text.first(Closing(text, i + 1));
        values.emplace();
        for (size_t start = i + 2; start <= list.size();) {
          const size_t end = FindOutsideBrackets(list, start, {","});
          values->push_back(Expand(list.subspan(start, end - start), outer, depth + 1));
          start = end + 1;
        }
        i = list.size();
      }
      Arguments inner;
      for (size_t k = 0; values && k < std::min(values->size(), macro.parameters.size()); ++k) {
        inner[macro.parameters[k]] = (*values)[k];
      }
      macro.expanding = true;
      const Expansion expansion = Expand(macro.body, inner, depth + 1);
      macro.expanding = false;
      if (expansion.size > largest.size) largest = expansion;
    }
    return largest;
  }

  const GlslText& glsl_;
  std::map<std::string_view, std::vector<Macro>> macros_;
  Origin origin_;
  size_t total_ = 0;
  size_t work_ = 0;
};

}  // namespace

void CheckMacroGrowth(const std::vector<Tokens>& lines, const GlslText& glsl) {
  Counter counter(glsl);
  Tokens text;  // Since the last directive: a call may span lines.
  int conditions = 0;
  for (const Tokens& line : lines) {
    if (line[0] != "#") {
      Append(text, line);
      continue;
    }
    counter.Count(text);
    text.clear();
    const Token& directive = At(line, 1);
    conditions += IsOneOf(directive, {"if", "ifdef", "ifndef"}) ? 1 : directive == "endif" ? -1 : 0;
    if (directive == "define") counter.Define(line);
    if (directive == "undef" && conditions == 0) counter.Undefine(line);
    if (IsOneOf(directive, {"if", "elif"})) counter.Count(line);
  }
  counter.Count(text);
}

}  // namespace softshade::dialect
