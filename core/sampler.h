#pragma once

#include <cstdint>

namespace softshade {

enum class Wrap : uint8_t { kClamp, kRepeat, kMirror };

struct Sampler {
  bool linear = true;    // Otherwise the nearest texel.
  bool mipmaps = false;  // Always blended between two levels.
  Wrap wrap = Wrap::kClamp;
  bool operator==(const Sampler&) const = default;
};

}  // namespace softshade
