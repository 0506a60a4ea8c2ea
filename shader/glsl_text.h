#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace softshade {

// Where a piece of GLSL came from.
struct Origin {
  int file = -1;  // None: it is our own.
  int line = 0;
  bool operator==(const Origin&) const = default;
};

// A file of the user's, or one tab of a Shadertoy export.
struct SourceFile {
  std::string name;
  std::string text;
  int first_line = 1;  // Where `text` starts in the file.
  Origin included_at{};
};

// A user's name that GLSL reserves gets this prefix. Messages and interfaces leave it out.
inline constexpr std::string_view kRenamed = "ss_u_";

std::string WithoutRenaming(std::string text);

// GLSL that we have put together, and the way back from each of its lines to the user's.
struct GlslText {
  std::string text;
  std::vector<Origin> origins;  // One for each line.
  std::vector<SourceFile> files;

  Origin OriginOf(int line) const;
  std::string_view LineText(Origin origin) const;
  // Throws an Error of "file:line: message", and the line itself below it.
  [[noreturn]] void FailAt(Origin origin, std::string_view message) const;
};

}  // namespace softshade
