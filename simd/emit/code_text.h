#pragma once

#include <fmt/core.h>

#include <functional>
#include <string>
#include <utility>

namespace softshade::simd {

// Indented C++, a line at a time.
class CodeText {
 public:
  // `user_line` gives the user's line for a line of the IR, or 0.
  explicit CodeText(std::function<int(int)> user_line) : user_line_(std::move(user_line)) {}

  template <class... Args>
  void Line(fmt::format_string<Args...> format, Args&&... args) {
    const std::string line = fmt::format(format, std::forward<Args>(args)...);
    if (!line.starts_with("//")) bare_text_ += line;
    if (line.starts_with('}')) --depth_;
    if (!line.empty()) text_.append(2 * depth_, ' ');
    text_ += line + '\n';
    if (line.ends_with('{')) ++depth_;
  }

  // Says which line of the shader the code that follows comes from.
  void From(int ir_line) {
    const int line = user_line_(ir_line);
    if (line != 0 && std::exchange(last_line_, line) != line) Line("// line {}", line);
  }

  const std::string& text() const { return text_; }
  // Without comments or layout.
  const std::string& bare_text() const { return bare_text_; }

 private:
  std::function<int(int)> user_line_;
  std::string text_;
  std::string bare_text_;
  size_t depth_ = 0;
  int last_line_ = 0;
};

}  // namespace softshade::simd
