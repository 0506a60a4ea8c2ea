#include <algorithm>
#include <bit>
#include <cmath>

#include "render/host.h"

namespace softshade {
namespace {

// GL Transitions scales uv about its middle.
Numbers FitScale(Fit fit, Size frame, Size input) {
  const double wider = (static_cast<double>(frame.width) * input.height) /
                       (static_cast<double>(input.width) * frame.height);
  if (fit == Fit::kStretch) return {1, 1};
  if (fit == Fit::kCover) return {std::min(wider, 1.0), std::min(1 / wider, 1.0)};
  return {std::max(wider, 1.0), std::max(1 / wider, 1.0)};
}

// Left to itself, a transition runs once over the job's frames, or over its first second.
double DefaultProgress(const Frame& frame) {
  if (frame.count > 1) return static_cast<double>(frame.index) / (frame.count - 1);
  return frame.timed() ? std::clamp(frame.time(), 0.0, 1.0) : 0.5;
}

class FullFrameHost final : public Host {
 public:
  FullFrameHost(LayerState& layer, Engine& engine) : layer_(layer), engine_(engine) {}

  bool Render(const ImageView& target, const Frame& frame) override {
    layer_.RequireInputs(/*has_screen=*/false);
    const Source& source = layer_.source();
    const Size size = target.size();
    Draw draw;
    draw.shader = source.shader;
    draw.target = &target_.Of(target.Flipped());
    draw.repeats = frame.remaining();
    draw.uniforms["ss_size"] = NumbersOf(size);
    if (source.dialect == Dialect::kTransition) {
      SetUpTransition(draw, size, frame);
    } else {
      SetUpGlsl(draw, size, frame);
    }
    std::map<std::string, Numbers> values = layer_.ValuesAt(frame.time());
    if (source.effect != nullptr)
      values =
          source.effect->drive({values, size, frame.time(), frame.fps, frame.timed()}, {}).uniforms;
    for (auto& [name, value] : values) draw.uniforms[name] = std::move(value);
    DrawWholeTarget(draw, engine_);
    engine_.ReadBack(*draw.target);
    return false;
  }

 private:
  void SetUpTransition(Draw& draw, Size size, const Frame& frame) {
    draw.uniforms["ratio"] = {static_cast<double>(size.width) / size.height};
    draw.uniforms["progress"] = {DefaultProgress(frame)};
    for (auto& [name, input] : layer_.inputs()) {
      draw.textures[name] = {&input.SurfaceFor(/*flipped=*/true), layer_.SamplerFor(name, {})};
      draw.uniforms["ss_" + name + "_scale"] =
          FitScale(layer_.settings().fit.value_or(Fit::kCover), size, input.pixels().size());
    }
  }

  // The names of glslCanvas and glslViewer, and those of GLSL Sandbox and Shadertoy that ports
  // keep.
  void SetUpGlsl(Draw& draw, Size size, const Frame& frame) {
    const auto set = [&](std::initializer_list<const char*> names, const Numbers& value) {
      for (const char* const name : names) draw.uniforms[name] = value;
    };
    set({"u_resolution", "resolution", "iResolution"}, {1.0 * size.width, 1.0 * size.height, 1});
    set({"u_time", "time", "iTime", "iGlobalTime"}, {frame.time()});
    set({"u_delta"}, {1 / frame.fps});
    set({"u_frame"}, {std::round(frame.time() * frame.fps)});
    set({"u_date"}, {2000, 0, 1, frame.time()});
    for (auto& [name, input] : layer_.inputs()) {
      const Size texels = input.pixels().size();
      // WebGL 1 can repeat only an image whose sides are powers of two.
      const bool repeats = std::has_single_bit(static_cast<unsigned>(texels.width)) &&
                           std::has_single_bit(static_cast<unsigned>(texels.height));
      draw.textures[name] = {
          &input.SurfaceFor(/*flipped=*/true),
          layer_.SamplerFor(name, {.wrap = repeats ? Wrap::kRepeat : Wrap::kClamp})};
      draw.uniforms[name + "Resolution"] = NumbersOf(texels);
    }
  }

  LayerState& layer_;
  Engine& engine_;
  TargetSurface target_;
};

}  // namespace

void DrawWholeTarget(Draw& draw, Engine& engine) {
  const ImageView& pixels = draw.target->pixels();
  if (draw.shader->native() == Native::kNone && draw.shader->interface().discards) {
    Fill(pixels, {0, 0, 0, draw.output.opaque ? 1.0f : 0.0f});
    engine.PixelsChanged(*draw.target);
  }
  draw.area = {0, 0, pixels.width, pixels.height};
  engine.Run(draw);
}

std::unique_ptr<Host> MakeFullFrameHost(LayerState& layer, Engine& engine) {
  return std::make_unique<FullFrameHost>(layer, engine);
}

}  // namespace softshade
