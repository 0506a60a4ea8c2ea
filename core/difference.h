#pragma once

#include <optional>
#include <vector>

#include "core/image.h"

namespace softshade {

struct Pixel {
  int x = 0;
  int y = 0;
  bool operator==(const Pixel&) const = default;
};

// How two images of one size and format differ. A pixel's distance is that of its furthest
// channel, in levels. Floats that differ at all are at least 1 apart.
class Difference {
 public:
  Difference(const ImageView& a, const ImageView& b);

  Size size() const { return size_; }
  int At(Pixel pixel) const { return distances_[Index(pixel)]; }
  int Largest() const;
  int64_t CountAbove(int levels) const;
  double ShareWithin(int levels) const;
  std::optional<Pixel> FirstAbove(int levels) const;

  // Takes the pixel to be equal.
  void Ignore(Pixel pixel) { distances_[Index(pixel)] = 0; }
  // Keeps the larger distance at each pixel.
  void Merge(const Difference& other);

  // A dim grey `picture`, with differences from blue (1 level) through yellow to red (64 or more).
  Image HeatMap(const ImageView& picture) const;

 private:
  size_t Index(Pixel pixel) const {
    return static_cast<size_t>(pixel.y) * static_cast<size_t>(size_.width) +
           static_cast<size_t>(pixel.x);
  }

  Size size_;
  std::vector<uint8_t> distances_;
};

}  // namespace softshade
