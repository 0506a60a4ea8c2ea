// The two conversions between colours and stored levels.
#pragma once

#include <cstdint>

namespace softshade {

// A filtered 8-bit texel has 8 more fraction bits, so white is 255 * 256.
inline constexpr float kTexelScale = 1.0f / 65280.0f;

inline float ColourOf(uint32_t level) { return static_cast<float>(level << 8) * kTexelScale; }

// The nearest level, with ties rounded up. NaN gives 0.
inline uint32_t LevelOf(float colour) {
  const float level = colour * 255.0f + 0.5f;
  const float low = level > 0.0f ? level : 0.0f;
  return static_cast<uint32_t>(static_cast<int32_t>(low < 255.0f ? low : 255.0f));
}

}  // namespace softshade
