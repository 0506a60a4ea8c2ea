#include "render/godot/import.h"

#include <algorithm>

#include "core/files.h"
#include "render/godot/resource.h"

namespace softshade {
namespace {

// Gives each nearly transparent texel the colour of the nearest visible one, so that filtering
// leaves no dark fringe. The radius and the threshold are those of Godot's Image::fix_alpha_edges.
Image WithFixedBorder(const ImageView& source) {
  constexpr int kRadius = 4;
  const auto is_visible = [](uint32_t pixel) { return pixel >> 24 >= 20; };
  Image fixed = Image::CopyOf(source);
  for (int y = 0; y < source.height; ++y) {
    for (int x = 0; x < source.width; ++x) {
      uint32_t& pixel = fixed.view().Pixels(y)[x];
      if (is_visible(pixel)) continue;
      int nearest = INT32_MAX;
      for (int j = std::max(y - kRadius, 0); j <= std::min(y + kRadius, source.height - 1); ++j) {
        for (int i = std::max(x - kRadius, 0); i <= std::min(x + kRadius, source.width - 1); ++i) {
          const int distance = (i - x) * (i - x) + (j - y) * (j - y);
          if (distance >= nearest || !is_visible(source.Pixels(j)[i])) continue;
          nearest = distance;
          pixel = (pixel & 0xff000000U) | (source.Pixels(j)[i] & 0xffffffU);
        }
      }
    }
  }
  return fixed;
}

Image Premultiplied(const ImageView& source) {
  Image image = Image::CopyOf(source);
  for (int y = 0; y < source.height; ++y) {
    uint8_t* const row = image.view().Row(y);
    for (int i = 0; i < 4 * source.width; ++i) {
      if (i % 4 != 3) row[i] = static_cast<uint8_t>((row[i] * row[i | 3] + 255) >> 8);
    }
  }
  return image;
}

}  // namespace

SamplerChoice ApplyGodotImport(const std::filesystem::path& path, Image& image) {
  const std::string file = path.string() + ".import";
  if (!IsFile(file)) return {};
  const std::vector<GodotSection> sections = ParseGodotResource(file, ReadText(file));
  const GodotSection& settings = SectionNamed(sections, "params");
  const auto flag = [&](const std::string& key) -> std::optional<bool> {
    const Numbers& numbers = settings.Value(key).numbers;
    return numbers.empty() ? std::nullopt : std::optional(numbers[0] != 0);
  };
  if (image.view().format == Format::kRgba8) {
    if (flag("process/fix_alpha_border").value_or(false)) image = WithFixedBorder(image.view());
    if (flag("process/premult_alpha").value_or(false)) image = Premultiplied(image.view());
  }
  SamplerChoice sampler{flag("flags/filter"), flag("flags/mipmaps"), std::nullopt};
  // In Godot 4 a filter hint asks for mipmaps, but only the import makes them.
  if (flag("mipmaps/generate") == false) sampler.mipmaps = false;
  if (flag("flags/repeat").value_or(false))
    sampler.wrap = settings.Value("flags/repeat").text == "2" ? Wrap::kMirror : Wrap::kRepeat;
  return sampler;
}

}  // namespace softshade
