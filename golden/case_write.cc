#include <toml++/toml.h>

#include <sstream>

#include "core/fail.h"
#include "core/files.h"
#include "core/job_text.h"
#include "effects/effects.h"
#include "golden/case_file.h"

namespace softshade {
namespace fs = std::filesystem;
namespace {

// toml++ prints 0.1 with 17 digits, so only strings go through it.
std::string Quoted(std::string_view text) {
  std::ostringstream out;
  out << toml::toml_formatter(toml::value<std::string>(text),
                              toml::format_flags::allow_unicode_strings);
  return out.str();
}

std::string Key(const std::string& name) {
  const bool is_bare =
      name.find_first_not_of("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") ==
      std::string::npos;
  return is_bare ? name : Quoted(name);
}

template <class List>
std::string ListText(const List& numbers) {
  std::string text;
  for (const auto number : numbers) text += fmt::format("{}{}", text.empty() ? "" : ", ", number);
  return numbers.size() == 1 ? text : "[" + text + "]";
}

class Writer {
 public:
  explicit Writer(const fs::path& path) : folder_(RealPath(fs::absolute(path).parent_path())) {}

  void Pair(const std::string& key, const std::string& value) {
    text += fmt::format("{} = {}\n", Key(key), value);
  }

  void LayerKeys(const Layer& layer) {
    const bool is_name = effects::FindEffect(layer.source) != nullptr || !Exists(layer.source);
    Pair("source", is_name ? Quoted(layer.source) : PathText(layer.source));
    if (layer.dialect) Pair("dialect", Quoted(NameOf(*layer.dialect)));
    if (layer.fit) Pair("fit", Quoted(NameOf(*layer.fit)));
    if (layer.rect)
      Pair("rect",
           ListText(Numbers{layer.rect->x, layer.rect->y, layer.rect->width, layer.rect->height}));
    if (layer.color) Pair("color", ListText(*layer.color));
    if (layer.modulate) Pair("modulate", ListText(*layer.modulate));
    if (layer.copy_screen) Pair("copy_screen", "true");
  }

  void LayerTables(const Layer& layer, const std::string& prefix) {
    Table(prefix + "inputs", layer.inputs, [&](const fs::path& path) { return PathText(path); });
    Table(prefix + "sampler", layer.samplers,
          [](const SamplerChoice& sampler) { return Quoted(NameOf(sampler)); });
    Table(prefix + "set", layer.set, ListText<Numbers>);
    Table(prefix + "animate", layer.animate, [](const std::vector<Keyframe>& keyframes) {
      std::string list = "[\n";
      for (const Keyframe& key : keyframes) {
        list += fmt::format("  {{ time = {}, value = {}, easing = {} }},\n", key.time,
                            ListText(key.value), Quoted(NameOf(key.easing)));
      }
      return list + "]";
    });
  }

  std::string text;

 private:
  std::string PathText(const fs::path& path) const {
    const fs::path real = RealPath(path);
    const std::string relative = (real.empty() ? path : real).lexically_proximate(folder_).string();
    return Quoted(relative.find_first_of("/.") == std::string::npos ? "./" + relative : relative);
  }

  template <class Map, class Spell>
  void Table(const std::string& name, const Map& entries, Spell spell) {
    if (!entries.empty()) text += fmt::format("\n[{}]\n", name);
    for (const auto& [key, value] : entries) Pair(key, spell(value));
  }

  fs::path folder_;
};

}  // namespace

std::string CaseText(const Job& job, const fs::path& path) {
  Writer out(path);
  const bool has_layers = job.layers.size() > 1;
  out.Pair("version", std::to_string(kCaseVersion));
  if (!has_layers) out.LayerKeys(job.layers[0]);
  if (job.size) out.Pair("size", fmt::format("\"{}x{}\"", job.size->width, job.size->height));
  if (job.time) out.Pair("time", fmt::format("{}", *job.time));
  if (job.frames != 1) out.Pair("frames", std::to_string(job.frames));
  if (job.fps != Job().fps) out.Pair("fps", fmt::format("{}", job.fps));
  for (const Layer& layer : job.layers) {
    if (has_layers) {
      out.text += "\n[[layers]]\n";
      out.LayerKeys(layer);
    }
    out.LayerTables(layer, has_layers ? "layers." : "");
  }
  return out.text;
}

}  // namespace softshade
