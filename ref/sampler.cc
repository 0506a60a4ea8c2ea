#include "ref/sampler.h"

#include "core/level.h"
#include "shader/ir/scalar.h"

namespace softshade::ref {

TextureReader::TextureReader(const Texture& texture, const ir::Site& site)
    : levels_(texture.surface->levels()),
      last_level_(texture.sampler.mipmaps ? static_cast<float>(texture.surface->level_count() - 1)
                                          : 0),
      linear_(texture.sampler.linear && !site.unfiltered),
      wrap_(texture.sampler.wrap),
      offset_x_(site.offset_x),
      offset_y_(site.offset_y) {}

inline TextureReader::Between TextureReader::Locate(float u, int size, int offset) const {
  const auto texels = static_cast<float>(size);
  if (offset != 0) u += static_cast<float>(offset) / texels;
  const bool repeat = wrap_ == Wrap::kRepeat;
  const auto position = static_cast<int32_t>(
      scalar::TexelPosition(u, texels, linear_, repeat, wrap_ == Wrap::kMirror));
  const int first = position >> 8;
  const int second = first + 1 < size ? first + 1 : repeat ? 0 : first;
  return {first < 0 ? size - 1 : first, second, static_cast<uint32_t>(position & 255)};
}

inline std::array<uint32_t, 4> TextureReader::FilterBytes(const ImageView& level, float u,
                                                          float v) const {
  const Between x = Locate(u, level.width, offset_x_);
  const Between y = Locate(v, level.height, offset_y_);
  const auto across = [&](int row, int c) {
    return level.Row(row)[4 * x.first + c] * (256 - x.weight) +
           level.Row(row)[4 * x.second + c] * x.weight;
  };
  std::array<uint32_t, 4> fine{};
  for (int c = 0; c < 4; ++c)
    fine[static_cast<size_t>(c)] = BlendFine(across(y.first, c), across(y.second, c), y.weight);
  return fine;
}

Color TextureReader::FilterFloats(const ImageView& level, float u, float v) const {
  const Between x = Locate(u, level.width, offset_x_);
  const Between y = Locate(v, level.height, offset_y_);
  const auto across = [&](int row, int c) {
    return scalar::BlendTexels(level.Plane(row, c)[x.first], level.Plane(row, c)[x.second],
                               x.weight);
  };
  Color colour{};
  for (int c = 0; c < 4; ++c)
    colour[static_cast<size_t>(c)] =
        scalar::BlendTexels(across(y.first, c), across(y.second, c), y.weight);
  return colour;
}

Color TextureReader::Sample(float u, float v, float lod_x, float lod_y) const {
  const uint32_t position = last_level_ == 0 ? 0 : scalar::MipPosition(lod_x, lod_y, last_level_);
  const ImageView* const level = levels_ + (position >> 8);
  const uint32_t weight = position & 255;
  Color colour{};
  if (level->format == Format::kFloat) {
    colour = FilterFloats(level[0], u, v);
    if (weight == 0) return colour;
    const Color next = FilterFloats(level[1], u, v);
    for (size_t c = 0; c < 4; ++c) colour[c] = scalar::BlendTexels(colour[c], next[c], weight);
    return colour;
  }
  std::array<uint32_t, 4> fine = FilterBytes(level[0], u, v);
  if (weight != 0) {
    const std::array<uint32_t, 4> next = FilterBytes(level[1], u, v);
    for (size_t c = 0; c < 4; ++c) fine[c] = BlendFine(fine[c], next[c], weight);
  }
  for (size_t c = 0; c < 4; ++c) colour[c] = scalar::FromInt(fine[c]) * kTexelScale;
  return colour;
}

}  // namespace softshade::ref
