// A host turns layers and a time into draws, as Godot, Shadertoy or GL Transitions would.
#pragma once

#include <deque>

#include "render/layer_state.h"

namespace softshade {

struct Frame {
  int index = 0;
  int count = 1;
  double start_time = 0;
  double fps = 60;
  bool has_time = false;  // The user gave one.

  double time() const { return start_time + index / fps; }
  bool timed() const { return has_time || count > 1 || index > 0; }
  int remaining() const { return std::max(count - 1 - index, 0); }
};

// The caller's pixels as a surface. The surface is kept between frames, and with it the copy
// that OpenGL has.
class TargetSurface {
 public:
  Surface& Of(const ImageView& pixels) {
    if (!surface_ || surface_->pixels().size() != pixels.size() ||
        surface_->pixels().format != pixels.format)
      surface_.emplace(pixels);
    surface_->Reset(pixels);
    return *surface_;
  }

 private:
  std::optional<Surface> surface_;
};

// An image of our own, and its surface.
struct OwnedSurface {
  OwnedSurface(Size size, Format format, MipFilter filter = MipFilter::kBox)
      : image(size, format), surface(image.view(), filter) {}
  explicit OwnedSurface(Image pixels) : image(std::move(pixels)), surface(image.view()) {}
  // One texel.
  explicit OwnedSurface(const Color& colour) : OwnedSurface({1, 1}, Format::kRgba8) {
    Fill(image.view(), colour);
  }

  Image image;
  Surface surface;
};

class Host {
 public:
  Host() = default;
  Host(const Host&) = delete;
  Host& operator=(const Host&) = delete;
  virtual ~Host() = default;

  // Writes every pixel of `target`. True if the trampoline's spring came to rest in this frame.
  virtual bool Render(const ImageView& target, const Frame& frame) = 0;
};

using Layers = std::deque<LayerState>;

// For transitions and plain GLSL: one draw over the whole frame.
std::unique_ptr<Host> MakeFullFrameHost(LayerState& layer, Engine& engine);
std::unique_ptr<Host> MakeShadertoyHost(LayerState& layer, Engine& engine);
std::unique_ptr<Host> MakeGodotHost(Layers& layers, Engine& engine);

// Runs a draw that replaces the whole of its target. What the shader discards is left clear.
void DrawWholeTarget(Draw& draw, Engine& engine);

inline Numbers NumbersOf(const Color& colour) { return {colour.begin(), colour.end()}; }
inline Numbers NumbersOf(Size size) {
  return {static_cast<double>(size.width), static_cast<double>(size.height)};
}

}  // namespace softshade
