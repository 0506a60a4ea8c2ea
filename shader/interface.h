// What a shader takes, and the settings of a draw that change its code.
#pragma once

#include <algorithm>
#include <compare>
#include <string>
#include <vector>

#include "core/job.h"

namespace softshade {

enum class Scalar : uint8_t { kFloat, kInt, kUint, kBool };

// A scalar, vector or matrix, or an array of them. Struct members are listed as "a.b".
struct Uniform {
  std::string name;
  std::string type_name;
  Scalar scalar = Scalar::kFloat;
  int offset = 0;   // Of its first word.
  Numbers initial;  // One for each component.
};

struct TextureSlot {
  std::string name;
  bool used = false;
};

// The entry of that name in a list of uniforms, textures or the like, or null.
template <class Entry>
const Entry* Named(const std::vector<Entry>& entries, std::string_view name) {
  const auto found = std::find_if(entries.begin(), entries.end(),
                                  [&](const Entry& entry) { return entry.name == name; });
  return found == entries.end() ? nullptr : &*found;
}

struct Interface {
  // After the uniforms, each texture has three floats: width, height and its last mip level.
  static constexpr int kWordsPerTexture = 3;

  std::vector<Uniform> uniforms;
  std::vector<TextureSlot> textures;
  int uniform_words = 0;
  bool discards = false;
};

// How a shader's colour S meets the canvas D. docs/dialects.md has the formulas.
enum class Blend : uint8_t { kReplace, kMix, kAdd, kSub, kMul, kPremultiplied };

struct Output {
  Blend blend = Blend::kReplace;
  bool opaque = false;  // The canvas has alpha 1 and keeps it.
  bool hdr = false;     // S is not clamped before blending.
  auto operator<=>(const Output&) const = default;
};

struct Variant {
  struct Texture {
    bool is_float = false;
    bool mipmaps = false;
    bool opaque = false;
    bool white = false;
    auto operator<=>(const Texture&) const = default;
  };

  std::vector<Texture> textures;  // As in the interface.
  std::vector<int> ones;          // Uniform words that are taken to be 1.0.
  Output output;
  bool float_target = false;
  bool probes = false;
  auto operator<=>(const Variant&) const = default;

  // The same without what only saves time, so that its code serves more draws.
  Variant General() const {
    Variant general = *this;
    general.ones.clear();
    for (Texture& texture : general.textures) texture.white = false;
    return general;
  }
};

}  // namespace softshade
