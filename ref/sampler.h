#pragma once

#include <array>

#include "shader/engine.h"

namespace softshade::ref {

// From `a` towards `b` by `weight` 256ths, for levels with 8 fraction bits. Exact if they are
// equal.
inline uint32_t BlendFine(uint32_t a, uint32_t b, uint32_t weight) {
  return a - (a * weight >> 8) + (b * weight >> 8);
}

// Reads one texture. Its mip levels, if the sampler uses them, must be built.
class TextureReader {
 public:
  explicit TextureReader(const Texture& texture, const ir::Site& site = {});

  // At the larger of the two levels of detail.
  Color Sample(float u, float v, float lod_x = 0, float lod_y = 0) const;

 private:
  // The two texels that a coordinate falls between, and the weight of the second in 256ths.
  struct Between {
    int first;
    int second;
    uint32_t weight;
  };

  Between Locate(float u, int size, int offset) const;
  std::array<uint32_t, 4> FilterBytes(const ImageView& level, float u, float v) const;
  Color FilterFloats(const ImageView& level, float u, float v) const;

  const ImageView* levels_;
  float last_level_;
  bool linear_;
  Wrap wrap_;
  int offset_x_;
  int offset_y_;
};

}  // namespace softshade::ref
