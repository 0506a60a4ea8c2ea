// What the hand-written forms of the effects read from a draw.
#pragma once

#include <array>

#include "shader/engine.h"

namespace softshade::effects {

struct Vec2 {
  float x = 0;
  float y = 0;
};

// UV is (gl_FragCoord.xy - origin) / extent.
struct NodeRect {
  Vec2 origin;
  Vec2 extent;
};

// Each size in texels is for choosing mip levels, and is 0 if the sampler has none.
struct TrampolineUniforms {
  static constexpr std::array kTextures{"SCREEN_TEXTURE"};
  static TrampolineUniforms Of(const Draw& draw);

  NodeRect rect;
  float force = 0;
  Vec2 screen_pos;
  Vec2 screen_size;
  Vec2 screen_texels;
};

struct MagnifierUniforms {
  static constexpr std::array kTextures{"SCREEN_TEXTURE", "TEXTURE"};
  static MagnifierUniforms Of(const Draw& draw);

  NodeRect rect;
  Vec2 screen_pixel_size;
  Vec2 tiling;
  Vec2 offset;
  Vec2 screen_texels;
  Vec2 lens_texels;
};

struct PushUniforms {
  static constexpr std::array kTextures{"from", "to"};
  static PushUniforms Of(const Draw& draw);

  Vec2 size;
  Vec2 shift;  // Progress, in the direction of the push.
  Vec2 from_scale;
  Vec2 to_scale;
};

// The hand-written form that can do this draw, if any. They cover 8-bit images, and for the Godot
// effects an opaque screen and no modulate. Other draws go through the transliterator.
Native NativeFor(const Draw& draw);

}  // namespace softshade::effects
