// What the three engines have in common.
#pragma once

#include <algorithm>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "core/job.h"
#include "core/surface.h"
#include "shader/shader.h"

namespace softshade {

// Pixels from (left, top) up to (right, bottom), in a surface's own rows.
struct Area {
  int left = 0;
  int top = 0;
  int right = 0;
  int bottom = 0;

  bool empty() const { return right <= left || bottom <= top; }
};

// Pixels past the last 2x2 quad before `end` repeat it, so no shader runs far outside its area.
inline int WithinLastQuad(int at, int end) { return std::min(at, ((end - 1) & ~1) | (at & 1)); }

struct Texture {
  Surface* surface = nullptr;
  Sampler sampler;
};

// One run of a shader over a part of a surface.
struct Draw {
  std::shared_ptr<const Shader> shader;
  // By name. A uniform that is not here has its default; a name that the shader lacks is ignored.
  std::map<std::string, Numbers, std::less<>> uniforms;
  std::map<std::string, Texture, std::less<>> textures;
  Surface* target = nullptr;
  Area area;
  Output output;
  // Float uniforms of the host that are all 1, and nearly always will be, so may be compiled in.
  std::vector<std::string_view> ones;
  int repeats = 0;  // How many more such draws are expected, which may repay compiling.

  float Float(std::string_view uniform, size_t component = 0) const;
};

// A draw in the order of its shader's interface. A texture that the shader does not use is null.
std::vector<uint32_t> UniformWords(const Draw& draw);
std::vector<Texture> OrderedTextures(const Draw& draw);
Variant VariantOf(const Draw& draw);

// What one piece of compiled code serves.
using ShaderKey = std::pair<std::shared_ptr<const Shader>, Variant>;

class Engine {
 public:
  Engine() = default;
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  virtual ~Engine() = default;

  // Compiles what the draw needs. Run does so too, if this was not called.
  virtual void Prepare(const Draw& draw) = 0;
  // Returns when the pixels are computed. Builds the mip levels that it reads.
  virtual void Run(const Draw& draw) = 0;
  // Brings the first `count` levels up to date.
  virtual void BuildLevels(Surface& surface, int count) = 0;

  // An engine may keep its own copy of a surface. Call this after writing a surface's pixels,
  virtual void PixelsChanged(Surface& surface) { LevelsChanged(surface); }
  // this after drawing to one that may have mip levels,
  virtual void LevelsChanged(Surface& surface) { surface.Reset(surface.pixels()); }
  // and this before reading the pixels of a target.
  virtual void ReadBack(Surface& /*surface*/) {}

  virtual std::string Describe() const = 0;

 protected:
  // Every level of each texture whose sampler has mipmaps.
  void BuildAllLevels(const Draw& draw);
};

}  // namespace softshade
