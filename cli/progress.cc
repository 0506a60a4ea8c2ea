#include "cli/progress.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cmath>
#include <utility>

namespace softshade::cli {

void Progress::Show(int done, std::optional<int> total) {
  const double now = watch_.Seconds();
  if (done == total) Clear();
  if (done == total || (is_visible_ && now < shown_at_ + 0.1) || isatty(STDERR_FILENO) == 0) return;
  shown_at_ = now;
  is_visible_ = true;
  if (!total) return fmt::print(stderr, "\r\033[K{}  {:.0f} a second", done, done / now);
  constexpr int kWidth = 30;
  const std::string filled(static_cast<size_t>(int64_t{kWidth} * done / *total), '#');
  const auto left = std::llround(now / done * (*total - done));
  fmt::print(stderr, "\r\033[K[{:.<{}}] {}/{}  {:.0f} a second  {}:{:02} left", filled, kWidth,
             done, *total, done / now, left / 60, left % 60);
}

void Progress::Clear() {
  if (std::exchange(is_visible_, false)) (void)std::fputs("\r\033[K", stderr);
}

}  // namespace softshade::cli
