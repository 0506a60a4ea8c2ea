#include <fmt/core.h>

#include <algorithm>
#include <list>
#include <mutex>

#include "core/hash.h"
#include "render/source.h"

namespace softshade {

std::shared_ptr<const Shader> ShareShader(dialect::Source wrapped, Native native) {
  constexpr size_t kKept = 256;
  auto shader = std::make_shared<const Shader>(std::move(wrapped), native);
  std::string everything = shader->glsl().text;
  for (const SourceFile& file : shader->glsl().files)
    everything += fmt::format("{}:{}\n{}", file.name, file.first_line, file.text);
  const std::string key = Hash(everything) + static_cast<char>(native);

  static std::mutex mutex;
  static std::list<std::pair<std::string, std::shared_ptr<const Shader>>> recent;  // Newest first.
  const std::scoped_lock lock(mutex);
  const auto found = std::find_if(recent.begin(), recent.end(),
                                  [&](const auto& entry) { return entry.first == key; });
  if (found != recent.end()) {
    recent.splice(recent.begin(), recent, found);
  } else {
    recent.emplace_front(key, std::move(shader));
    if (recent.size() > kKept) recent.pop_back();
  }
  return recent.front().second;
}

}  // namespace softshade
