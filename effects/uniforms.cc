#include "effects/uniforms.h"

namespace softshade::effects {
namespace {

Vec2 Pair(const Draw& draw, std::string_view name, size_t first = 0) {
  return {draw.Float(name, first), draw.Float(name, first + 1)};
}

NodeRect RectOf(const Draw& draw) { return {Pair(draw, "ss_rect"), Pair(draw, "ss_rect", 2)}; }

Vec2 Texels(const Draw& draw, const std::string& texture) {
  const auto& [surface, sampler] = draw.textures.at(texture);
  if (!sampler.mipmaps) return {};
  const ImageView& image = surface->pixels();
  return {static_cast<float>(image.width), static_cast<float>(image.height)};
}

float Sign(float x) { return x > 0 ? 1.0f : x < 0 ? -1.0f : 0.0f; }

}  // namespace

TrampolineUniforms TrampolineUniforms::Of(const Draw& draw) {
  return {RectOf(draw), draw.Float("force"), Pair(draw, "screen_pos"), Pair(draw, "screen_size"),
          Texels(draw, kTextures[0])};
}

MagnifierUniforms MagnifierUniforms::Of(const Draw& draw) {
  return {RectOf(draw),         Pair(draw, "SCREEN_PIXEL_SIZE"), Pair(draw, "tiling"),
          Pair(draw, "offset"), Texels(draw, kTextures[0]),      Texels(draw, kTextures[1])};
}

PushUniforms PushUniforms::Of(const Draw& draw) {
  const float progress = draw.Float("progress");
  const Vec2 direction = Pair(draw, "direction");
  return {Pair(draw, "ss_size"),
          {progress * Sign(-direction.x), progress * Sign(direction.y)},
          Pair(draw, "ss_from_scale"),
          Pair(draw, "ss_to_scale")};
}

Native NativeFor(const Draw& draw) {
  const Native native = draw.shader->native();
  if (native == Native::kNone || draw.target->pixels().format != Format::kRgba8)
    return Native::kNone;
  for (const auto& [name, texture] : draw.textures) {
    if (texture.surface->pixels().format != Format::kRgba8) return Native::kNone;
    if (native == Native::kPush && texture.sampler.mipmaps) return Native::kNone;
  }
  const bool is_plain =
      native == Native::kPush ||
      (draw.output.opaque && draw.uniforms.at("ss_modulate") == Numbers{1, 1, 1, 1});
  return is_plain ? native : Native::kNone;
}

}  // namespace softshade::effects
