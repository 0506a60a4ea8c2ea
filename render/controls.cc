#include "render/controls.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "core/fail.h"

namespace softshade {
namespace {

template <class Entry>
std::string Names(const std::vector<Entry>& entries) {
  std::vector<std::string_view> names;
  names.reserve(entries.size());
  for (const Entry& entry : entries) names.push_back(entry.name);
  return names.empty() ? "none" : fmt::format("{}", fmt::join(names, ", "));
}

std::vector<InputInfo> GodotInputs(const Source& source) {
  std::vector<InputInfo> inputs{
      {"screen", source.effect != nullptr, "what is drawn before the node"},
      {"texture", false, "the node's own texture, which makes it a sprite"}};
  if (source.effect != nullptr) return inputs;
  for (const TextureSlot& slot : source.shader->interface().textures) {
    const auto hints = source.godot.traits.samplers.find(slot.name.substr(0, slot.name.find('[')));
    if (hints == source.godot.traits.samplers.end() || slot.name == "TEXTURE") continue;
    if (hints->second.is_screen) {
      inputs.front().required = inputs.front().required || slot.used;
    } else if (slot.used || !slot.name.ends_with("_TEXTURE")) {
      const auto procedural = source.godot.procedural.find(slot.name);
      const bool required = slot.used && procedural != source.godot.procedural.end();
      inputs.push_back({slot.name, required,
                        required ? fmt::format("the material has a {}, which only Godot can make",
                                               procedural->second)
                                 : ""});
    }
  }
  return inputs;
}

std::vector<InputInfo> ShadertoyInputs(const Source& source) {
  std::vector<InputInfo> inputs;
  for (const ShadertoySource::Pass& pass : source.shadertoy.passes) {
    for (size_t i = 0; i < pass.channels.size(); ++i) {
      const ShadertoySource::Channel& channel = pass.channels[i];
      if (channel.input.empty()) continue;
      const bool required =
          channel.kind == ShadertoySource::Channel::Kind::kMedia &&
          Named(pass.shader->interface().textures, fmt::format("iChannel{}", i))->used;
      const InputInfo* const known = Named(inputs, channel.input);
      if (known == nullptr) inputs.push_back({channel.input, required, channel.media});
      if (known != nullptr && required)
        inputs[static_cast<size_t>(known - inputs.data())].required = true;
    }
  }
  return inputs;
}

bool IsFromHost(const Source& source, const std::string& name) {
  const auto is_one_of = [&](std::initializer_list<std::string_view> names) {
    return std::count(names.begin(), names.end(), name) != 0;
  };
  if (source.IsGodot()) return is_one_of({"TIME", "SCREEN_PIXEL_SIZE", "TEXTURE_PIXEL_SIZE"});
  if (source.dialect == Dialect::kTransition) return name == "ratio";
  if (source.dialect == Dialect::kShadertoy)
    return is_one_of({"iResolution", "iChannelResolution", "iTime", "iFrame"});
  return false;
}

}  // namespace

std::vector<InputInfo> InputsOf(const Source& source) {
  if (source.IsGodot()) return GodotInputs(source);
  if (source.dialect == Dialect::kShadertoy) return ShadertoyInputs(source);
  if (source.effect != nullptr) return {{"from", true, ""}, {"to", true, ""}};
  std::vector<InputInfo> inputs;
  for (const TextureSlot& slot : source.shader->interface().textures)
    inputs.push_back({slot.name, slot.used, ""});
  return inputs;
}

std::vector<effects::Parameter> ParametersOf(const Source& source) {
  if (source.effect != nullptr) return source.effect->parameters;
  std::vector<effects::Parameter> parameters;
  std::set<std::string_view> seen;
  const auto add = [&](const Shader& shader) {
    for (const Uniform& uniform : shader.interface().uniforms) {
      if (uniform.name.starts_with("ss_") || IsFromHost(source, uniform.name) ||
          !seen.insert(uniform.name).second)
        continue;
      const auto stored = source.godot.values.find(uniform.name);
      parameters.push_back({uniform.name, uniform.type_name, uniform.initial, ""});
      if (stored == source.godot.values.end()) continue;
      std::copy_n(stored->second.begin(), std::min(stored->second.size(), uniform.initial.size()),
                  parameters.back().initial.begin());
    }
  };
  add(*source.shader);
  for (const ShadertoySource::Pass& pass : source.shadertoy.passes) add(*pass.shader);
  return parameters;
}

void CheckInputName(const Source& source, const std::string& name) {
  const std::vector<InputInfo> inputs = InputsOf(source);
  if (Named(inputs, name) == nullptr)
    Fail("{} has no input '{}'; it has {}", source.name, name, Names(inputs));
}

void CheckParameter(const Source& source, const std::string& name, const Numbers& value) {
  const std::vector<effects::Parameter> parameters = ParametersOf(source);
  const effects::Parameter* const parameter = Named(parameters, name);
  if (parameter == nullptr)
    Fail("{} has no parameter '{}'; it has {}", source.name, name, Names(parameters));
  const std::string& type = parameter->type_name;
  if (value.empty() || (value.size() != parameter->initial.size() && !type.ends_with("[]"))) {
    Fail("{}: '{}' is a {}, so it takes {} number{}, not {}", source.name, name, type,
         parameter->initial.size(), parameter->initial.size() == 1 ? "" : "s", value.size());
  }
  if (type[0] != 'i' && type[0] != 'u' && type[0] != 'b') return;
  const double low = type[0] == 'i' ? INT32_MIN : 0;
  const double high = type[0] == 'i' ? INT32_MAX : type[0] == 'u' ? UINT32_MAX : 1;
  for (const double number : value) {
    if (number != std::floor(number) || number < low || number > high)
      Fail("{}: '{}' is a {}, which cannot hold {}", source.name, name, type, number);
  }
}

}  // namespace softshade
