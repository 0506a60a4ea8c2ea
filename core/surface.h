#pragma once

#include <memory>
#include <vector>

#include "core/image.h"

namespace softshade {

enum class MipFilter : uint8_t {
  kBox,        // As glGenerateMipmap.
  kGaussian3,  // As Godot 3 blurs its screen texture.
  kGaussian4,  // As Godot 4 does.
};

// An image that draws read or write. Its first row is the one at v = 0 and gl_FragCoord.y = 0.5,
// so a host with y up passes a flipped view and the engines know nothing of orientation.
class Surface {
 public:
  Surface() = default;
  explicit Surface(const ImageView& pixels, MipFilter filter = MipFilter::kBox);

  const ImageView& pixels() const { return levels_.front(); }
  MipFilter mip_filter() const { return filter_; }
  int level_count() const { return level_count_; }
  Size LevelSize(int level) const;

  // Mip levels are built when first read. These are the ones that are up to date.
  int built_levels() const { return built_; }
  const ImageView* levels() const { return levels_.data(); }
  // Storage for the next level, which the caller then fills.
  const ImageView& AddLevel();
  // Call after the pixels change, or to look at other pixels of the same size and format.
  void Reset(const ImageView& pixels);

  // Every alpha is known to be 1.
  bool opaque = false;
  // So is every other channel.
  bool white = false;
  // The OpenGL engine's copy.
  std::shared_ptr<void> device_copy;

 private:
  std::vector<ImageView> levels_;
  std::vector<Image> storage_;
  MipFilter filter_ = MipFilter::kBox;
  int level_count_ = 1;
  int built_ = 1;
};

}  // namespace softshade
