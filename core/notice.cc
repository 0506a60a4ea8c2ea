#include "core/notice.h"

#include <fmt/core.h>

#include <mutex>
#include <set>

namespace softshade {

void NoticeOnce(const std::string& text) {
  static std::mutex mutex;
  static std::set<std::string> shown;
  const std::scoped_lock lock(mutex);
  if (shown.insert(text).second) fmt::print(stderr, "softshade: note: {}\n", text);
}

}  // namespace softshade
