#include "video/join.h"

#include <algorithm>
#include <cmath>

#include "core/easing.h"
#include "core/fail.h"
#include "core/job_text.h"
#include "core/limits.h"
#include "core/parallel.h"
#include "render/engines.h"
#include "render/scene.h"
#include "video/readers.h"

namespace softshade::video {
namespace {

class StillReader final : public FrameReader {
 public:
  StillReader(const Image& still, const Decoding& decoding, Engine& engine) {
    static const auto kFit = SourceFromText({"the fit", R"(vec4 transition(vec2 uv) {
      vec4 colour = getFromColor(uv);
      return all(lessThanEqual(abs(uv - 0.5) * ss_from_scale, vec2(0.5))) ? colour : vec4(0.0, 0.0, 0.0, 1.0);
    })"});
    Job job{.layers = {{.samplers = {{"from", {.mipmaps = true}}}, .fit = decoding.fit}},
            .size = decoding.size};
    Scene scene(job, {kFit}, engine);
    scene.layer(0).SetInput("from", still.view());
    frame_ = VideoFrame(still.size() == decoding.size ? Converted(still, Format::kRgba8)
                                                      : scene.Render());
    if (decoding.wants_yuv) frame_.AsYuv();
  }

  std::optional<VideoFrame> Next() override { return frame_; }

 private:
  VideoFrame frame_;
};

struct Part {
  std::filesystem::path path;
  std::optional<Clip> clip;
  Size size;
  int frames = 0;
  int fade_in = 0;  // In frames, like the next.
  int fade_out = 0;
};

int FramesOf(double seconds, double fps, std::string_view what) {
  if (!(seconds >= 0) || seconds * fps > limits::kFrames)
    Fail("bad {} {}: it must be from 0 seconds to {} frames", what, seconds, limits::kFrames);
  return static_cast<int>(std::lround(seconds * fps));
}

// Reads what the clips are, and settles the destination's size, rate and sound.
std::vector<Part> Plan(const JoinJob& job, Destination& destination) {
  if (job.clips.size() < 2) Fail("join needs two or more clips or stills");
  std::vector<Part> parts(job.clips.size());
  ParallelFor(static_cast<int>(parts.size()), destination.threads, [&](int i, int /*worker*/) {
    Part& part = parts[static_cast<size_t>(i)];
    part.path = job.clips[static_cast<size_t>(i)];
    if (IsVideoFile(part.path)) part.clip = Probe(part.path);
    // A still that cannot be read should stop the job now, not when its turn comes.
    part.size = part.clip ? part.clip->size : ReadImage(part.path).size();
  });
  const auto first_clip =
      std::find_if(parts.begin(), parts.end(), [](const Part& part) { return part.clip; });
  const Part& model = first_clip != parts.end() ? *first_clip : parts.front();
  destination.fps = job.fps.value_or(model.clip ? model.clip->fps : 30);
  destination.size = job.size.value_or(model.size);
  if (destination.IsYuv())
    destination.size = {(destination.size.width + 1) & ~1, (destination.size.height + 1) & ~1};
  const double fps = destination.fps;
  if (!(fps > 0)) Fail("bad fps {}: it must be a number above 0", fps);

  const int overlap = FramesOf(job.duration, fps, "duration");
  int64_t start = 0;
  for (Part& part : parts) {
    part.fade_in = &part == &parts.front() ? 0 : overlap;
    part.fade_out = &part == &parts.back() ? 0 : overlap;
    const int fades = part.fade_in + part.fade_out;
    part.frames = part.clip ? part.clip->FramesAt(fps) : FramesOf(job.hold, fps, "hold") + fades;
    if (part.frames < fades)
      Fail("{}: it lasts {:.3g} s, and its transitions take {:.3g} s", part.path.string(),
           part.frames / fps, fades / fps);
    if (part.clip && part.clip->has_sound) {
      destination.sounds.push_back({*part.clip, 0, static_cast<double>(start) / fps,
                                    part.frames / fps, part.fade_in / fps, part.fade_out / fps});
    }
    start += part.frames - part.fade_out;
  }
  if (start < 1 || start > limits::kFrames)
    Fail("the result would have {} frames; it must have 1 to {}", start, limits::kFrames);
  destination.seconds = static_cast<double>(start) / fps;
  return parts;
}

}  // namespace

void Join(const JoinJob& job, Destination destination, const EngineOptions& options,
          const std::function<void(int, int)>& progress) {
  if (destination.HoldsOneFrame())
    Fail("{}: join makes many frames; name a video, or a sequence such as f%04d.png",
         destination.name);
  const Format format = destination.format();
  const std::shared_ptr<const Source> source = LoadSource(job.transition);
  if (source->dialect != Dialect::kTransition)
    Fail("{} is a {} shader, not a transition", source->name, NameOf(source->dialect));
  if (job.transition.set.contains("progress"))
    Fail("join sets progress itself; use --duration and --easing");
  const std::vector<Part> parts = Plan(job, destination);
  const int total = static_cast<int>(std::lround(destination.seconds * destination.fps));
  const int overlap = parts[0].fade_out;

  const std::unique_ptr<Engine> engine = MakeEngine(options);
  // The count tells the engine how much compiling can save.
  Scene scene({.layers = {job.transition},
               .size = destination.size,
               .frames = std::max(overlap * static_cast<int>(parts.size() - 1), 1)},
              {source}, *engine);
  LayerState& transition = scene.layer(0);
  const Image blank({1, 1});
  for (const char* const name : {"from", "to"}) transition.SetInput(name, blank.view());
  transition.RequireInputs(/*has_screen=*/false);

  const Decoding decoding{destination.size, job.transition.fit.value_or(Fit::kCover),
                          destination.fps, 0, destination.IsYuv()};
  const auto open = [&](const Part& part) -> std::unique_ptr<FrameReader> {
    return part.clip ? ReadClip(*part.clip, decoding)
                     : std::make_unique<StillReader>(ReadImage(part.path), decoding, *engine);
  };
  FrameWriter writer(destination);
  int written = 0;
  int shaded = 0;
  const auto write = [&](VideoFrame frame) {
    writer.Write(written++, std::move(frame));
    progress(written, total);
  };
  std::unique_ptr<FrameReader> current = open(parts[0]);
  for (size_t i = 0; i < parts.size(); ++i) {
    std::unique_ptr<FrameReader> next = i + 1 < parts.size() ? open(parts[i + 1]) : nullptr;
    for (int k = parts[i].fade_in; k < parts[i].frames - parts[i].fade_out; ++k)
      write(current->Next().value());
    for (int k = 0; k < parts[i].fade_out; ++k) {
      VideoFrame from = current->Next().value();
      VideoFrame to = next->Next().value();
      transition.SetInput("from", from.Rgba().view());
      transition.SetInput("to", to.Rgba().view());
      transition.Set("progress",
                     {Ease(job.easing, static_cast<float>(k) / static_cast<float>(overlap))});
      write(VideoFrame(scene.Render(shaded++, format)));
    }
    current = std::move(next);
  }
  writer.Finish();
}

}  // namespace softshade::video
