#include "render/layer_state.h"

#include "core/easing.h"
#include "core/fail.h"
#include "core/job_text.h"
#include "core/parallel.h"
#include "render/godot/import.h"

namespace softshade {
namespace {

bool IsNodeProperty(std::string_view name) {
  return name == "rect" || name == "color" || name == "modulate";
}

}  // namespace

void Input::Reset(const ImageView& pixels) {
  if (pixels.size() != pixels_.size() || pixels.format != pixels_.format) surfaces_.clear();
  pixels_ = pixels;
  is_opaque_.reset();
  for (auto& [key, surface] : surfaces_) {
    surface.Reset(key.first ? pixels.Flipped() : pixels);
    engine_.PixelsChanged(surface);
  }
}

Surface& Input::SurfaceFor(bool flipped, MipFilter filter) {
  return surfaces_.try_emplace({flipped, filter}, flipped ? pixels_.Flipped() : pixels_, filter)
      .first->second;
}

bool Input::IsOpaque() {
  if (!is_opaque_) is_opaque_ = softshade::IsOpaque(pixels_);
  return *is_opaque_;
}

LayerState::LayerState(Layer settings, std::shared_ptr<const Source> source, Engine& engine,
                       const ImageLoader& load)
    : settings_(std::move(settings)),
      source_(std::move(source)),
      engine_(engine),
      input_infos_(InputsOf(*source_)) {
  CheckSettings();
  std::map<std::string, std::filesystem::path> files = settings_.inputs;
  files.insert(source_->godot.images.begin(), source_->godot.images.end());
  std::vector<std::pair<Input*, std::filesystem::path>> pending;
  for (const auto& [name, path] : files) {
    if (!path.empty()) pending.emplace_back(&InputNamed(name), path);
  }
  const int count = static_cast<int>(pending.size());
  ParallelFor(count, DefaultThreads(), [&](int i, int /*worker*/) {
    const auto& [input, path] = pending[static_cast<size_t>(i)];
    input->storage = load(path);
    if (source_->IsGodot() && input != Find("screen"))
      input->imported = ApplyGodotImport(path, input->storage);
    input->Reset(input->storage.view());
  });
}

void LayerState::CheckSettings() const {
  for (const auto& [name, path] : settings_.inputs) CheckInputName(*source_, name);
  for (const auto& [name, sampler] : settings_.samplers) CheckInputName(*source_, name);
  for (const auto& [name, value] : settings_.set) CheckParameter(*source_, name, value);
  for (const auto& [name, keyframes] : settings_.animate) {
    if (keyframes.empty()) Fail("{}: '{}' has no keyframes", source_->name, name);
    if (settings_.set.contains(name))
      Fail("{}: '{}' is both set and animated", source_->name, name);
    for (size_t i = 0; i < keyframes.size(); ++i) {
      const Numbers& value = keyframes[i].value;
      if (i > 0 && (!(keyframes[i].time > keyframes[i - 1].time) ||
                    value.size() != keyframes[0].value.size())) {
        Fail("{}: the keyframes of '{}' need increasing times and values of one length",
             source_->name, name);
      }
      if (!source_->IsGodot() || !IsNodeProperty(name)) {
        CheckParameter(*source_, name, value);
      } else if (name == "rect") {
        RectOf(value, name);
      } else {
        ColorOf(value, name);
      }
    }
  }
  if (!source_->IsGodot() &&
      (settings_.rect || settings_.color || settings_.modulate || settings_.copy_screen)) {
    Fail("{}: rect, color, modulate and copy_screen are for Godot shaders, and this is a {} shader",
         source_->name, NameOf(source_->dialect));
  }
  if (settings_.fit && source_->dialect != Dialect::kTransition)
    Fail("{}: fit is for transitions", source_->name);
}

Input& LayerState::InputNamed(const std::string& name) {
  return inputs_.try_emplace(name, engine_).first->second;
}

void LayerState::SetInput(const std::string& name, const ImageView& pixels) {
  if (!inputs_.contains(name)) CheckInputName(*source_, name);
  CheckView(pixels);
  InputNamed(name).Reset(pixels);
}

void LayerState::SetSampler(const std::string& name, const SamplerChoice& sampler) {
  CheckInputName(*source_, name);
  settings_.samplers[name] = sampler;
}

void LayerState::Set(const std::string& name, const Numbers& value) {
  CheckParameter(*source_, name, value);
  settings_.animate.erase(name);
  settings_.set[name] = value;
}

Input* LayerState::Find(const std::string& name) {
  const auto found = inputs_.find(name);
  return found == inputs_.end() ? nullptr : &found->second;
}

void LayerState::RequireInputs(bool has_screen) const {
  std::string missing;
  for (const InputInfo& info : input_infos_) {
    if (!info.required || inputs_.contains(info.name) || (has_screen && info.name == "screen"))
      continue;
    missing +=
        fmt::format("\n  -i {}=FILE{}", info.name, info.help.empty() ? "" : "    " + info.help);
  }
  if (!missing.empty()) Fail("{} needs more input:{}", source_->name, missing);
}

std::optional<Size> LayerState::FirstInputSize() const {
  for (const InputInfo& info : input_infos_) {
    if (inputs_.contains(info.name)) return inputs_.at(info.name).pixels().size();
  }
  return std::nullopt;
}

Sampler LayerState::SamplerFor(const std::string& name, const Sampler& host) const {
  const auto chosen = settings_.samplers.find(name);
  return chosen == settings_.samplers.end() ? host : chosen->second.Over(host);
}

std::map<std::string, Numbers> LayerState::ValuesAt(double time) const {
  std::map<std::string, Numbers> values = settings_.set;
  for (const auto& [name, keyframes] : settings_.animate) {
    if (!source_->IsGodot() || !IsNodeProperty(name)) values[name] = ValueAt(keyframes, time);
  }
  return values;
}

std::optional<Numbers> LayerState::Animated(const std::string& name, double time) const {
  const auto keyframes = settings_.animate.find(name);
  return keyframes == settings_.animate.end() ? std::nullopt
                                              : std::optional(ValueAt(keyframes->second, time));
}

}  // namespace softshade
