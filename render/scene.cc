#include "render/scene.h"

#include <algorithm>
#include <cmath>

#include "core/fail.h"
#include "core/float_mode.h"
#include "core/job_text.h"
#include "core/limits.h"

namespace softshade {
namespace {

constexpr Size kDefaultSize{640, 360};

std::vector<std::shared_ptr<const Source>> LoadSources(const Job& job) {
  std::vector<std::shared_ptr<const Source>> sources;
  for (const Layer& layer : job.layers) sources.push_back(LoadSource(layer));
  // A Godot shader that suits either version takes that of the other layers.
  const auto definite = std::find_if(sources.begin(), sources.end(), [](const auto& source) {
    return !source->godot.either_version;
  });
  for (size_t i = 0; i < sources.size() && definite != sources.end(); ++i) {
    if (!sources[i]->godot.either_version || !(*definite)->IsGodot()) continue;
    Layer layer = job.layers[i];
    layer.dialect = (*definite)->dialect;
    sources[i] = LoadSource(layer);
  }
  return sources;
}

}  // namespace

Scene::Scene(const Job& job, Engine& engine, const ImageLoader& load)
    : Scene(job, LoadSources(job), engine, load) {}

Scene::Scene(const Job& job, const std::vector<std::shared_ptr<const Source>>& sources,
             Engine& engine, const ImageLoader& load)
    : size_(job.size), timing_{.count = job.frames, .fps = job.fps} {
  const DefaultFloatMode mode;
  if (job.layers.empty()) Fail("the job has no source");
  if (job.size) CheckSize(*job.size);
  if (job.frames < 1 || job.frames > limits::kFrames)
    Fail("bad number of frames {}: it must be 1 to {}", job.frames, limits::kFrames);
  if (!(job.fps > 0) || !std::isfinite(job.fps))
    Fail("bad fps {}: it must be a number above 0", job.fps);
  if (job.time) SetTime(*job.time);
  for (size_t i = 0; i < sources.size(); ++i) {
    if (i > 0 && (!sources[i]->IsGodot() || sources[i]->dialect != sources[0]->dialect)) {
      Fail("layers must all be Godot shaders of one version, but {} is {} and {} is {}",
           sources[0]->name, NameOf(sources[0]->dialect), sources[i]->name,
           NameOf(sources[i]->dialect));
    }
    layers_.emplace_back(job.layers[i], sources[i], engine, load);
  }
  if (sources[0]->IsGodot()) {
    host_ = MakeGodotHost(layers_, engine);
  } else {
    host_ = (sources[0]->dialect == Dialect::kShadertoy ? MakeShadertoyHost : MakeFullFrameHost)(
        layers_[0], engine);
  }
}

LayerState& Scene::layer(size_t index) {
  if (index >= layers_.size()) Fail("there is no layer {}: the job has {}", index, layers_.size());
  return layers_[index];
}

void Scene::SetTime(double seconds) {
  if (!std::isfinite(seconds)) Fail("bad time {}: it must be a finite number", seconds);
  timing_.start_time = seconds;
  timing_.has_time = true;
}

Size Scene::size() const {
  return size_ ? *size_ : layers_.front().FirstInputSize().value_or(kDefaultSize);
}

bool Scene::Render(const ImageView& target, int frame) {
  const DefaultFloatMode mode;
  CheckView(target);
  if (frame < 0 || frame >= limits::kFrames) Fail("bad frame number {}", frame);
  timing_.index = frame;
  return host_->Render(target, timing_);
}

Image Scene::Render(int frame, Format format) {
  Image image(size(), format);
  Render(image.view(), frame);
  return image;
}

}  // namespace softshade
