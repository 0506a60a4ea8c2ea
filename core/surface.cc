#include "core/surface.h"

#include <algorithm>

namespace softshade {

Surface::Surface(const ImageView& pixels, MipFilter filter) : levels_{pixels}, filter_(filter) {
  // Godot 3 stops once a level has a side under 2 left to halve; the others go down to 1x1.
  const int side = filter == MipFilter::kGaussian3 ? std::min(pixels.width, pixels.height) / 2
                                                   : std::max(pixels.width, pixels.height);
  while (side >> level_count_ > 0) ++level_count_;
  levels_.reserve(static_cast<size_t>(level_count_));
}

Size Surface::LevelSize(int level) const {
  return {std::max(pixels().width >> level, 1), std::max(pixels().height >> level, 1)};
}

const ImageView& Surface::AddLevel() {
  const auto level = static_cast<size_t>(built_++);
  if (level == levels_.size()) {
    levels_.push_back(
        storage_.emplace_back(LevelSize(static_cast<int>(level)), pixels().format).view());
  }
  return levels_[level];
}

void Surface::Reset(const ImageView& pixels) {
  levels_.front() = pixels;
  built_ = 1;
}

}  // namespace softshade
