#include "ref/effects.h"

#include "core/level.h"
#include "core/parallel.h"
#include "effects/uniforms.h"
#include "ref/sampler.h"
#include "shader/ir/scalar.h"

namespace softshade::ref {
namespace {

using effects::Vec2;
using scalar::Floor;
using scalar::Max;
using scalar::Min;
using scalar::Sqrt;

Vec2 operator+(Vec2 a, Vec2 b) { return {a.x + b.x, a.y + b.y}; }
Vec2 operator-(Vec2 a, Vec2 b) { return {a.x - b.x, a.y - b.y}; }
Vec2 operator*(Vec2 a, Vec2 b) { return {a.x * b.x, a.y * b.y}; }
Vec2 operator/(Vec2 a, Vec2 b) { return {a.x / b.x, a.y / b.y}; }
Vec2 Both(float x) { return {x, x}; }

Vec2 FragCoord(int x, int y) {
  return {static_cast<float>(x) + 0.5f, static_cast<float>(y) + 0.5f};
}
Vec2 Uv(const effects::NodeRect& rect, Vec2 frag_coord) {
  return (frag_coord - rect.origin) / rect.extent;
}

// GLSL's texture(): the mip level comes from the coordinates at three pixels of the 2x2 quad.
template <class Coordinates>
Color Texture(const TextureReader& texture, Vec2 texels, int x, int y, Coordinates at) {
  const Vec2 corner = at(FragCoord(x & ~1, y & ~1));
  const auto lod = [&](Vec2 next) {
    return scalar::LevelOfDetail(scalar::Difference(next.x, corner.x) * texels.x,
                                 scalar::Difference(next.y, corner.y) * texels.y);
  };
  const Vec2 here = at(FragCoord(x, y));
  return texture.Sample(here.x, here.y, lod(at(FragCoord(x | 1, y & ~1))),
                        lod(at(FragCoord(x & ~1, y | 1))));
}

struct Trampoline : effects::TrampolineUniforms {
  explicit Trampoline(const Draw& draw)
      : TrampolineUniforms(Of(draw)), screen(draw.textures.at(kTextures[0])) {}

  Vec2 Source(Vec2 frag_coord) const {
    const Vec2 uv = Uv(rect, frag_coord);
    const Vec2 inward = Both(0.5f) - uv;
    const float radius = Min(Sqrt(inward.x * inward.x + inward.y * inward.y) * 2, 1);
    const float profile = radius + 2 * Sqrt(1 - radius) - 1;
    const float pull = Min(Max(force * profile, (radius - 1) * 0.5f), radius * 0.5f);
    const Vec2 direction = Both(2) * inward / Both(Max(radius, 1e-30f));
    const Vec2 source = screen_pos + (uv + direction * Both(pull)) * screen_size;
    return {source.x, 1 - source.y};
  }

  Color operator()(int x, int y, const Color& /*canvas*/) const {
    return Texture(screen, screen_texels, x, y, [&](Vec2 at) { return Source(at); });
  }

  TextureReader screen;
};

struct Magnifier : effects::MagnifierUniforms {
  explicit Magnifier(const Draw& draw)
      : MagnifierUniforms(Of(draw)),
        screen(draw.textures.at(kTextures[0])),
        lens(draw.textures.at(kTextures[1])) {}

  Color operator()(int x, int y, const Color& canvas) const {
    const Color magnified = Texture(screen, screen_texels, x, y, [&](Vec2 at) {
      return at * screen_pixel_size * tiling + offset;
    });
    const float alpha = Texture(lens, lens_texels, x, y, [&](Vec2 at) { return Uv(rect, at); })[3];
    Color blended{0, 0, 0, 1};
    for (size_t c = 0; c < 3; ++c) blended[c] = magnified[c] * alpha + canvas[c] * (1 - alpha);
    return blended;
  }

  TextureReader screen;
  TextureReader lens;
};

struct Push : effects::PushUniforms {
  explicit Push(const Draw& draw)
      : PushUniforms(Of(draw)),
        from(draw.textures.at(kTextures[0])),
        to(draw.textures.at(kTextures[1])) {}

  Color operator()(int x, int y, const Color& /*canvas*/) const {
    const Vec2 source = FragCoord(x, y) / size + shift;
    const bool on_first = source.x >= 0 && source.y >= 0 && source.x <= 1 && source.y <= 1;
    const Vec2 wrapped = source - Vec2{Floor(source.x), Floor(source.y)};
    const Vec2 fitted = Both(0.5f) + (wrapped - Both(0.5f)) * (on_first ? from_scale : to_scale);
    return (on_first ? from : to).Sample(fitted.x, fitted.y);
  }

  TextureReader from;
  TextureReader to;
};

template <class Effect>
void DrawEach(const Draw& draw, int threads) {
  const Effect effect(draw);
  ParallelFor(draw.area.bottom - draw.area.top, threads, [&](int row, int /*worker*/) {
    const int y = draw.area.top + row;
    for (int x = draw.area.left; x < draw.area.right; ++x) {
      uint8_t* const pixel = draw.target->pixels().Row(y) + ptrdiff_t{4} * x;
      const Color colour = effect(
          x, y, {ColourOf(pixel[0]), ColourOf(pixel[1]), ColourOf(pixel[2]), ColourOf(pixel[3])});
      for (size_t c = 0; c < 4; ++c) pixel[c] = static_cast<uint8_t>(LevelOf(colour[c]));
    }
  });
}

}  // namespace

void DrawEffect(Native effect, const Draw& draw, int threads) {
  if (effect == Native::kTrampoline) DrawEach<Trampoline>(draw, threads);
  if (effect == Native::kMagnifier) DrawEach<Magnifier>(draw, threads);
  if (effect == Native::kPush) DrawEach<Push>(draw, threads);
}

}  // namespace softshade::ref
