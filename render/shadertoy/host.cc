#include "render/host.h"

#include <cmath>

#include "core/fail.h"
#include "core/limits.h"

namespace softshade {
namespace {

using Channel = ShadertoySource::Channel;

class ShadertoyHost final : public Host {
 public:
  ShadertoyHost(LayerState& layer, Engine& engine)
      : layer_(layer), engine_(engine), passes_(layer.source().shadertoy.passes) {
    for (size_t pass = 0; pass < passes_.size(); ++pass) {
      bool keeps_pixels = pass + 1 < passes_.size() && passes_[pass].shader->interface().discards;
      for (const Channel& channel : passes_[pass].channels)
        keeps_pixels =
            keeps_pixels || (channel.kind == Channel::Kind::kBuffer && channel.buffer >= pass);
      has_feedback_ = has_feedback_ || keeps_pixels;
    }
    // No key is down. Silence has no spectrum, and a waveform at its middle.
    Fill(keyboard_.image.view(), {0, 0, 0, 1});
    Fill(audio_.image.view(), {0.5f, 0, 0, 1});
    std::fill_n(audio_.image.view().Pixels(0), audio_.image.size().width, 0xff000000U);
  }

  bool Render(const ImageView& target, const Frame& frame) override {
    layer_.RequireInputs(/*has_screen=*/false);
    // The job's first frame is as far from Shadertoy's frame 0 as its time says.
    const double before = std::max(std::round(frame.start_time * frame.fps), 0.0);
    if (has_feedback_ && before + frame.index > limits::kFrames)
      Fail("time {} is past the limit of {} frames", frame.time(), limits::kFrames);
    const int skipped = static_cast<int>(std::min<double>(before, INT32_MAX - limits::kFrames));
    const int wanted = skipped + frame.index;
    const Run run{target.size(), frame.start_time - before / frame.fps, frame.fps};
    if (!run.Continues(run_) || (has_feedback_ && next_frame_ > wanted)) Restart(run);

    for (int number = has_feedback_ ? next_frame_ : wanted; number <= wanted; ++number) {
      Frame now = frame;
      now.index = number - skipped;
      for (size_t pass = 0; pass + 1 < passes_.size(); ++pass) {
        Buffer& buffer = buffers_[pass];
        Draw draw = DrawOf(pass, now, number);
        draw.target = &buffer.next->surface;
        engine_.Run(draw);
        engine_.LevelsChanged(*draw.target);
        std::swap(buffer.next, buffer.latest);
      }
      next_frame_ = number + 1;
    }
    Draw draw = DrawOf(passes_.size() - 1, frame, wanted);
    draw.target = &target_.Of(target.Flipped());
    draw.output.opaque = true;
    DrawWholeTarget(draw, engine_);
    engine_.ReadBack(*draw.target);
    return false;
  }

 private:
  // What the buffers' contents depend on.
  struct Run {
    Size size;
    double first_time = 0;
    double fps = 0;

    bool Continues(const Run& other) const {
      return size == other.size && fps == other.fps &&
             std::abs(first_time - other.first_time) < 1e-9;
    }
  };

  struct Buffer {
    std::unique_ptr<OwnedSurface> latest;
    std::unique_ptr<OwnedSurface> next;
  };

  void Restart(const Run& run) {
    run_ = run;
    next_frame_ = 0;
    buffers_.clear();
    for (size_t pass = 0; pass + 1 < passes_.size(); ++pass) {
      buffers_.push_back({std::make_unique<OwnedSurface>(run.size, Format::kFloat),
                          std::make_unique<OwnedSurface>(run.size, Format::kFloat)});
    }
  }

  Texture TextureOf(const Channel& channel) {
    if (channel.kind == Channel::Kind::kBuffer)
      return {&buffers_[channel.buffer].latest->surface, channel.sampler};
    if (channel.kind == Channel::Kind::kKeyboard) return {&keyboard_.surface, {}};
    if (channel.kind == Channel::Kind::kAudio) return {&audio_.surface, {}};
    Input* const input = layer_.Find(channel.input);
    if (input == nullptr) return {&unbound_.surface, {}};
    return {&input->SurfaceFor(channel.flip), layer_.SamplerFor(channel.input, channel.sampler)};
  }

  Draw DrawOf(size_t pass, const Frame& frame, int number) {
    const double time = frame.time();
    Draw draw;
    draw.shader = passes_[pass].shader;
    draw.area = {0, 0, run_.size.width, run_.size.height};
    draw.repeats = frame.remaining();
    draw.uniforms = {{"iResolution", {1.0 * run_.size.width, 1.0 * run_.size.height, 1}},
                     {"iTime", {time}},
                     {"iTimeDelta", {1 / frame.fps}},
                     {"iFrameRate", {frame.fps}},
                     {"iFrame", {1.0 * number}},
                     {"iDate", {2000, 0, 1, time}},
                     {"iSampleRate", {44100}},
                     {"iChannelTime", {time, time, time, time}}};
    Numbers& resolutions = draw.uniforms["iChannelResolution"];
    for (int i = 0; const Channel& channel : passes_[pass].channels) {
      const Texture texture = draw.textures[fmt::format("iChannel{}", i++)] = TextureOf(channel);
      const bool is_bound = texture.surface != &unbound_.surface;
      const Size size = is_bound ? texture.surface->pixels().size() : Size{};
      resolutions.insert(resolutions.end(),
                         {1.0 * size.width, 1.0 * size.height, is_bound ? 1.0 : 0.0});
    }
    for (auto& [name, value] : layer_.ValuesAt(time)) draw.uniforms[name] = std::move(value);
    return draw;
  }

  LayerState& layer_;
  Engine& engine_;
  const std::vector<ShadertoySource::Pass>& passes_;
  bool has_feedback_ = false;
  Run run_;
  int next_frame_ = 0;
  std::vector<Buffer> buffers_;
  TargetSurface target_;
  OwnedSurface unbound_{Color{0, 0, 0, 1}};
  OwnedSurface keyboard_{{256, 3}, Format::kRgba8};
  OwnedSurface audio_{{512, 2}, Format::kRgba8};
};

}  // namespace

std::unique_ptr<Host> MakeShadertoyHost(LayerState& layer, Engine& engine) {
  return std::make_unique<ShadertoyHost>(layer, engine);
}

}  // namespace softshade
