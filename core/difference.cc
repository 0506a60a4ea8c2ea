#include "core/difference.h"

#include <algorithm>
#include <bit>
#include <cassert>
#include <cmath>
#include <cstring>

#include "core/level.h"

namespace softshade {
namespace {

int Distance(const ImageView& a, const ImageView& b, int x, int y, int c) {
  if (a.format == Format::kRgba8) return std::abs(a.Row(y)[4 * x + c] - b.Row(y)[4 * x + c]);
  const float first = a.Plane(y, c)[x];
  const float second = b.Plane(y, c)[x];
  if (std::bit_cast<uint32_t>(first) == std::bit_cast<uint32_t>(second)) return 0;
  const float levels = std::ceil(std::abs(first - second) * 255);
  return levels < 255 ? std::max(static_cast<int>(levels), 1) : 255;
}

uint32_t Heat(int distance) {
  const float t = std::min(std::log2(static_cast<float>(distance)) / 6, 1.0f);
  return LevelOf(2 * t) | LevelOf(t < 0.5f ? 0.5f + t : 2 - 2 * t) << 8 | LevelOf(1 - 2 * t) << 16;
}

}  // namespace

Difference::Difference(const ImageView& a, const ImageView& b)
    : size_(a.size()), distances_(Index({0, a.height})) {
  assert(a.size() == b.size() && a.format == b.format);
  for (int y = 0; y < a.height; ++y) {
    if (std::memcmp(a.Row(y), b.Row(y), a.row_bytes()) == 0) continue;
    for (int x = 0; x < a.width; ++x) {
      uint8_t& distance = distances_[Index({x, y})];
      for (int c = 0; c < 4; ++c)
        distance = std::max(distance, static_cast<uint8_t>(Distance(a, b, x, y, c)));
    }
  }
}

int Difference::Largest() const { return *std::max_element(distances_.begin(), distances_.end()); }

int64_t Difference::CountAbove(int levels) const {
  return std::count_if(distances_.begin(), distances_.end(),
                       [&](int distance) { return distance > levels; });
}

double Difference::ShareWithin(int levels) const {
  return 1 - static_cast<double>(CountAbove(levels)) / static_cast<double>(distances_.size());
}

std::optional<Pixel> Difference::FirstAbove(int levels) const {
  const auto first = std::find_if(distances_.begin(), distances_.end(),
                                  [&](int distance) { return distance > levels; });
  if (first == distances_.end()) return std::nullopt;
  const auto index = static_cast<int>(first - distances_.begin());
  return Pixel{index % size_.width, index / size_.width};
}

void Difference::Merge(const Difference& other) {
  for (size_t i = 0; i < distances_.size(); ++i)
    distances_[i] = std::max(distances_[i], other.distances_[i]);
}

Image Difference::HeatMap(const ImageView& picture) const {
  Image map = Converted(picture, Format::kRgba8);
  for (int y = 0; y < size_.height; ++y) {
    for (int x = 0; x < size_.width; ++x) {
      uint32_t& pixel = map.view().Pixels(y)[x];
      const uint32_t grey = ((pixel & 255) + (pixel >> 8 & 255) + (pixel >> 16 & 255)) / 12;
      pixel = 0xff000000U | (At({x, y}) == 0 ? grey * 0x010101 : Heat(At({x, y})));
    }
  }
  return map;
}

}  // namespace softshade
