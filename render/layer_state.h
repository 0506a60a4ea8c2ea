#pragma once

#include <functional>

#include "render/controls.h"
#include "shader/engine.h"

namespace softshade {

// Gives the pixels of an input file. A caller that runs many jobs can keep them.
using ImageLoader = std::function<Image(const std::filesystem::path&)>;

// A picture that a layer reads, and the surfaces through which the engine sees it.
class Input {
 public:
  explicit Input(Engine& engine) : engine_(engine) {}

  void Reset(const ImageView& pixels);
  const ImageView& pixels() const { return pixels_; }
  Surface& SurfaceFor(bool flipped, MipFilter filter = MipFilter::kBox);
  bool IsOpaque();

  Image storage;           // Unless the pixels are the caller's.
  SamplerChoice imported;  // What Godot's import settings say of the file.

 private:
  Engine& engine_;
  ImageView pixels_;
  std::optional<bool> is_opaque_;
  std::map<std::pair<bool, MipFilter>, Surface> surfaces_;
};

// One layer of a scene: its source, its checked settings and its inputs.
class LayerState {
 public:
  LayerState(Layer settings, std::shared_ptr<const Source> source, Engine& engine,
             const ImageLoader& load);

  void SetInput(const std::string& name, const ImageView& pixels);
  void SetSampler(const std::string& name, const SamplerChoice& sampler);
  void Set(const std::string& name, const Numbers& value);

  const Source& source() const { return *source_; }
  const Layer& settings() const { return settings_; }

  std::map<std::string, Input>& inputs() { return inputs_; }
  Input* Find(const std::string& name);
  // Throws unless every required input is there.
  void RequireInputs(bool has_screen) const;
  // The size of the first input that it has, in the order in which the source lists them.
  std::optional<Size> FirstInputSize() const;
  Sampler SamplerFor(const std::string& name, const Sampler& host) const;

  // What the user has set or animated, without "rect", "color" and "modulate".
  std::map<std::string, Numbers> ValuesAt(double time) const;
  std::optional<Numbers> Animated(const std::string& name, double time) const;

 private:
  void CheckSettings() const;
  Input& InputNamed(const std::string& name);

  Layer settings_;
  std::shared_ptr<const Source> source_;
  Engine& engine_;
  std::vector<InputInfo> input_infos_;
  std::map<std::string, Input> inputs_;
};

}  // namespace softshade
