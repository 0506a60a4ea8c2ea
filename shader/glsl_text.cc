#include "shader/glsl_text.h"

#include "core/fail.h"
#include "core/job_text.h"

namespace softshade {

std::string WithoutRenaming(std::string text) {
  for (size_t at = 0; (at = text.find(kRenamed, at)) != std::string::npos;) {
    text.erase(at, kRenamed.size());
  }
  return text;
}

Origin GlslText::OriginOf(int line) const {
  const auto index = static_cast<size_t>(line - 1);
  return index < origins.size() ? origins[index] : Origin{};
}

std::string_view GlslText::LineText(Origin origin) const {
  if (origin.file < 0) return {};
  const SourceFile& file = files[static_cast<size_t>(origin.file)];
  const std::vector<std::string_view> lines = Split(file.text, '\n');
  const auto index = static_cast<size_t>(origin.line - file.first_line);
  if (index >= lines.size()) return {};
  std::string_view line = lines[index];
  while (line.starts_with('\t') || line.starts_with(' ')) line.remove_prefix(1);
  return line;
}

void GlslText::FailAt(Origin origin, std::string_view message) const {
  const std::string plain = WithoutRenaming(std::string(message));
  if (origin.file < 0) Fail("{}: {}", files.front().name, plain);
  Fail("{}:{}: {}\n{:>6} | {:.200}", files[static_cast<size_t>(origin.file)].name, origin.line,
       plain, origin.line, LineText(origin));
}

}  // namespace softshade
