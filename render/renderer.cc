#include <mutex>

#include "render/engines.h"
#include "render/scene.h"
#include "render/softshade.h"

namespace softshade {
namespace {

Job JobOf(const std::string& source) {
  Job job;
  job.layers.emplace_back().source = source;
  return job;
}

}  // namespace

struct Renderer::State {
  State(const Job& job, const EngineOptions& options)
      : engine(MakeEngine(options)), scene(job, *engine) {}

  std::mutex mutex;
  std::unique_ptr<Engine> engine;
  Scene scene;
};

Renderer::Renderer(const Job& job, const EngineOptions& options)
    : state_(std::make_unique<State>(job, options)) {}
Renderer::Renderer(const std::string& source, const EngineOptions& options)
    : Renderer(JobOf(source), options) {}
Renderer::Renderer(Renderer&&) noexcept = default;
Renderer& Renderer::operator=(Renderer&&) noexcept = default;
Renderer::~Renderer() = default;

void Renderer::SetInput(const std::string& name, const ImageView& pixels, size_t layer) {
  const std::scoped_lock lock(state_->mutex);
  state_->scene.layer(layer).SetInput(name, pixels);
}

void Renderer::SetSampler(const std::string& name, const SamplerChoice& sampler, size_t layer) {
  const std::scoped_lock lock(state_->mutex);
  state_->scene.layer(layer).SetSampler(name, sampler);
}

void Renderer::Set(const std::string& name, const Numbers& value, size_t layer) {
  const std::scoped_lock lock(state_->mutex);
  state_->scene.layer(layer).Set(name, value);
}

void Renderer::SetTime(double seconds) {
  const std::scoped_lock lock(state_->mutex);
  state_->scene.SetTime(seconds);
}

Size Renderer::size() const {
  const std::scoped_lock lock(state_->mutex);
  return state_->scene.size();
}

void Renderer::Render(const ImageView& target, int frame) {
  const std::scoped_lock lock(state_->mutex);
  state_->scene.Render(target, frame);
}

Image Renderer::Render(int frame) {
  Image image(size());
  Render(image.view(), frame);
  return image;
}

}  // namespace softshade
