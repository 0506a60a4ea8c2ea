#pragma once

#include <optional>

#include "core/stopwatch.h"

namespace softshade::cli {

// A bar with the time left, on standard error if that is a terminal.
class Progress {
 public:
  Progress() = default;
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { Clear(); }

  void Show(int done, std::optional<int> total);
  // Call before printing anything else.
  void Clear();

 private:
  Stopwatch watch_;
  double shown_at_ = 0;
  bool is_visible_ = false;
};

}  // namespace softshade::cli
