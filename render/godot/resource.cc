#include "render/godot/resource.h"

#include <algorithm>
#include <charconv>
#include <utility>

#include "core/fail.h"

namespace softshade {
namespace {

class Parser {
 public:
  Parser(const std::string& name, std::string_view text) : name_(name), rest_(text) {}

  std::vector<GodotSection> Run() {
    std::vector<GodotSection> sections(1);
    while (SkipSpace(), !rest_.empty()) {
      if (!Take('[')) {
        ReadPair(sections.back().values);
        continue;
      }
      GodotSection& section = sections.emplace_back();
      section.name = Word();
      while (SkipSpace(), !Take(']')) ReadPair(section.attributes);
    }
    return sections;
  }

 private:
  [[noreturn]] void Expected(std::string_view what) const {
    Fail("{}:{}: expected {}", name_, line_, what);
  }

  char Next() {
    const char c = rest_.front();
    rest_.remove_prefix(1);
    if (c == '\n') ++line_;
    return c;
  }

  bool Take(char c) { return rest_.starts_with(c) && Next() == c; }

  void SkipSpace() {
    for (bool in_comment = false; !rest_.empty(); Next()) {
      in_comment = rest_[0] == ';' || (in_comment && rest_[0] != '\n');
      if (!in_comment && rest_[0] != ' ' && rest_[0] != '\t' && rest_[0] != '\n') break;
    }
  }

  std::string Word() {
    const size_t length = std::min(rest_.find_first_of(" \t\n=,:;\"()[]{}"), rest_.size());
    std::string word(rest_.substr(0, length));
    rest_.remove_prefix(length);
    return word;
  }

  // After its opening quote.
  std::string String() {
    std::string text;
    while (!Take('"')) {
      const bool is_escaped = Take('\\');
      if (rest_.empty()) Expected("the end of a string");
      const char c = Next();
      text += !is_escaped ? c : c == 'n' ? '\n' : c == 't' ? '\t' : c == 'r' ? ' ' : c;
    }
    return text;
  }

  void ReadPair(std::map<std::string, GodotValue>& pairs) {
    const std::string key = Take('"') ? String() : Word();
    SkipSpace();
    if (key.empty() || !Take('=')) Expected("key = value");
    SkipSpace();
    pairs[key] = ReadValue();
  }

  // Nesting only has to be skipped, so a count of open brackets does.
  GodotValue ReadValue() {
    GodotValue value{.type = "", .text = "", .numbers = {}, .line = line_};
    bool has_string = false;
    for (int depth = 0;; SkipSpace()) {
      if (rest_.empty()) Expected("a value");
      if (rest_.starts_with("&\"") || rest_.starts_with("^\"")) Next();
      const char c = rest_[0];
      if (Take('"')) {
        std::string text = String();
        if (!std::exchange(has_string, true)) value.text = std::move(text);
      } else if (const std::string word = Word(); word.empty()) {
        depth += c == '(' || c == '[' || c == '{' ? 1 : c == ')' || c == ']' || c == '}' ? -1 : 0;
        if (depth < 0 || (depth == 0 && (c == ',' || c == ':' || c == '='))) Expected("a value");
        Next();
      } else if (rest_.starts_with('(') || rest_.starts_with('[')) {
        if (value.type.empty()) value.type = word;
        if (word == "ExtResource" || word == "SubResource") value.has_reference = true;
        continue;
      } else {
        AddWord(word, value);
      }
      // A typed array is Array[int]([1, 2]).
      if (depth == 0 && !rest_.starts_with('(')) return value;
    }
  }

  static void AddWord(const std::string& word, GodotValue& value) {
    if (value.text.empty()) value.text = word;
    double number = word == "true" ? 1 : 0;
    if (word == "true" || word == "false" ||
        std::from_chars(word.data(), word.data() + word.size(), number).ptr ==
            word.data() + word.size()) {
      value.numbers.push_back(number);
    }
  }

  const std::string& name_;
  std::string_view rest_;
  int line_ = 1;
};

const GodotValue& Lookup(const std::map<std::string, GodotValue>& pairs, const std::string& key) {
  static const GodotValue kMissing;
  const auto found = pairs.find(key);
  return found == pairs.end() ? kMissing : found->second;
}

}  // namespace

const GodotValue& GodotSection::Attribute(const std::string& key) const {
  return Lookup(attributes, key);
}
const GodotValue& GodotSection::Value(const std::string& key) const { return Lookup(values, key); }

std::vector<GodotSection> ParseGodotResource(const std::string& name, std::string_view text) {
  return Parser(name, text).Run();
}

const GodotSection& SectionNamed(const std::vector<GodotSection>& sections, std::string_view name) {
  static const GodotSection kMissing;
  const auto found =
      std::find_if(sections.begin(), sections.end(),
                   [&](const GodotSection& section) { return section.name == name; });
  return found == sections.end() ? kMissing : *found;
}

}  // namespace softshade
