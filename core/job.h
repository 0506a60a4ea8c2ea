// What to render. The command line and case files both fill these in.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "image.h"
#include "sampler.h"

namespace softshade {

enum class Dialect : uint8_t { kGodot3, kGodot4, kShadertoy, kTransition, kGlsl };

enum class Easing : uint8_t { kLinear, kStep, kIn, kOut, kInOut, kOutBack };

// How a transition fits an input of another shape to the frame.
enum class Fit : uint8_t { kCover, kContain, kStretch };

// The components of a uniform or parameter. A double holds any float, int or uint.
using Numbers = std::vector<double>;

// In pixels from the top left.
struct Rect {
  double x = 0;
  double y = 0;
  double width = 0;
  double height = 0;
};

// What the user says of a sampler. The host decides the rest.
struct SamplerChoice {
  std::optional<bool> linear;
  std::optional<bool> mipmaps;
  std::optional<Wrap> wrap;

  Sampler Over(const Sampler& host) const {
    return {linear.value_or(host.linear), mipmaps.value_or(host.mipmaps), wrap.value_or(host.wrap)};
  }
};

struct Keyframe {
  double time = 0;
  Numbers value;
  Easing easing = Easing::kLinear;  // Of the way from the keyframe before to this one.
};

// One shader and its settings: in Godot's terms, a node.
struct Layer {
  std::string source;  // An effect's or a transition's name, or a file.
  std::optional<Dialect> dialect;
  std::map<std::string, std::filesystem::path> inputs;
  std::map<std::string, SamplerChoice> samplers;
  std::map<std::string, Numbers> set;
  // By parameter name, or "rect", "color" or "modulate". Times increase.
  std::map<std::string, std::vector<Keyframe>> animate;
  std::optional<Rect> rect;
  std::optional<Color> color;
  std::optional<Color> modulate;
  std::optional<Fit> fit;
  bool copy_screen = false;  // As a BackBufferCopy just before this node.
};

struct Job {
  std::vector<Layer> layers;  // Drawn in order. Only Godot shaders can be stacked.
  std::optional<Size> size;
  std::optional<double> time;  // Of the first frame, in seconds.
  int frames = 1;
  double fps = 60;
};

enum class EngineKind : uint8_t { kAuto, kRef, kSimd, kGl };

// How to render. Apart from the choice of kGl, none of this changes a byte.
struct EngineOptions {
  EngineKind engine = EngineKind::kAuto;
  std::string target;  // A Highway target's name. Empty means the best.
  int threads = 0;     // 0 means every core.
};

}  // namespace softshade
