#include "inspect/stand_ins.h"

#include <cmath>

namespace softshade {
namespace {

// Rises and falls between 0 and 255, once in 512 steps.
uint32_t Triangle(int t) { return static_cast<uint32_t>(std::abs((t & 511) - 256) * 255 / 256); }

}  // namespace

Image TestPicture(Size size, int seed) {
  Image picture(size);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      const int u = x * 512 / size.width;
      const int v = y * 512 / size.height;
      const int dx = u - 150 - seed * 97 % 200;
      const int dy = v - 200 - seed * 53 % 100;
      const bool is_dark_tile = (x / 24 + y / 24 + seed) % 3 == 0;
      const uint32_t channels[] = {Triangle(u + v / 2 + seed * 170),
                                   Triangle((dx * dx + dy * dy) / 60) * (is_dark_tile ? 2 : 3) / 3,
                                   (3 * Triangle(v) + Triangle(x * 40 + y * 24)) / 4};
      uint32_t pixel = 0xff000000U;
      for (int c = 0; c < 3; ++c) pixel |= channels[(c + seed) % 3] << (8 * c);
      picture.view().Pixels(y)[x] = pixel;
    }
  }
  return picture;
}

void SupplyStandIns(Scene& scene, const Job& job) {
  for (size_t i = 0; i < job.layers.size(); ++i) {
    LayerState& layer = scene.layer(i);
    for (int seed = 0; const InputInfo& info : InputsOf(layer.source())) {
      ++seed;
      if (!info.required || layer.Find(info.name) != nullptr || (i > 0 && info.name == "screen"))
        continue;
      const Image picture = TestPicture(scene.size(), seed);
      layer.SetInput(info.name, picture.view());
      layer.Find(info.name)->storage = picture;
    }
  }
}

}  // namespace softshade
