#include <fmt/format.h>

#include <algorithm>

#include "core/files.h"
#include "core/job_text.h"
#include "core/limits.h"
#include "golden/case_file.h"
#include "golden/toml_fields.h"

namespace softshade {
namespace fs = std::filesystem;
namespace {

std::vector<Keyframe> ReadKeyframes(const Field& list) {
  std::vector<Keyframe> keyframes;
  for (const Field& table : list.Elements()) {
    Keyframe& keyframe = keyframes.emplace_back();
    for (const Field& field : table.Entries()) {
      if (field.key() == "time") {
        keyframe.time = field.Number();
      } else if (field.key() == "value") {
        keyframe.value = field.List();
      } else if (field.key() == "easing") {
        keyframe.easing = ParseEasing(field.String(), field.Where());
      } else {
        field.Refuse("a keyframe has only time, value and easing");
      }
    }
    if (keyframe.value.empty()) table.Refuse("a keyframe needs a value");
  }
  return keyframes;
}

// A bare word is the name of an effect or a transition.
std::string ReadSource(const Field& field) {
  if (field.String().find_first_of("/.") == std::string::npos) return field.String();
  const fs::path path = field.Path();
  return path.has_parent_path() || path.has_extension() ? path.string() : "./" + path.string();
}

bool ReadLayerField(const Field& field, Layer& layer) {
  const std::string& key = field.key();
  if (key == "source") {
    layer.source = ReadSource(field);
  } else if (key == "dialect") {
    layer.dialect = ParseDialect(field.String(), field.Where());
  } else if (key == "inputs") {
    for (const Field& input : field.Entries()) layer.inputs[input.key()] = input.Path();
  } else if (key == "sampler") {
    for (const Field& sampler : field.Entries())
      layer.samplers[sampler.key()] = ParseSampler(sampler.String(), sampler.Where());
  } else if (key == "set") {
    for (const Field& value : field.Entries()) layer.set[value.key()] = value.List();
  } else if (key == "animate") {
    for (const Field& track : field.Entries()) layer.animate[track.key()] = ReadKeyframes(track);
  } else if (key == "rect") {
    layer.rect = RectOf(field.List(), field.Where());
  } else if (key == "color" || key == "modulate") {
    (key == "color" ? layer.color : layer.modulate) = ColorOf(field.List(), field.Where());
  } else if (key == "fit") {
    layer.fit = ParseFit(field.String(), field.Where());
  } else if (key == "copy_screen") {
    layer.copy_screen = field.Bool();
  } else {
    return false;
  }
  return true;
}

bool ReadJobField(const Field& field, Job& job) {
  if (field.key() == "size") {
    job.size = field.ImageSize();
  } else if (field.key() == "time") {
    job.time = field.Number();
  } else if (field.key() == "frames") {
    job.frames = field.Whole(1, limits::kFrames);
  } else if (field.key() == "fps") {
    job.fps = field.Number(1e-3, 1e6);
  } else {
    return false;
  }
  return true;
}

// The file's own layer keys are then only the screen that the layers are drawn on.
std::vector<Layer> ReadLayers(const Field& list, const Layer& shared) {
  if (!shared.source.empty() || shared.inputs.size() > shared.inputs.count("screen") ||
      !shared.set.empty() || !shared.animate.empty() || !shared.samplers.empty() || shared.rect ||
      shared.color || shared.modulate || shared.fit || shared.copy_screen) {
    list.Refuse("with layers, only the screen and the dialect stand outside them");
  }
  std::vector<Layer> layers;
  for (const Field& table : list.Elements()) {
    if (layers.size() == limits::kLayers)
      table.Refuse(fmt::format("past the limit of {} layers", limits::kLayers));
    Layer& layer = layers.emplace_back();
    layer.dialect = shared.dialect;
    for (const Field& field : table.Entries()) {
      if (!ReadLayerField(field, layer)) field.Refuse("unknown key for a layer");
    }
    if (layer.source.empty()) table.Refuse("a layer needs a source");
  }
  layers.front().inputs.insert(shared.inputs.begin(), shared.inputs.end());
  return layers;
}

void ReadCompare(const Field& table, CaseFile& file) {
  for (const Field& field : table.Entries()) {
    if (field.key() == "tolerance") {
      file.tolerance.levels = field.Whole(0, 254);
    } else if (field.key() == "outliers") {
      file.tolerance.outliers = field.Number(0, 0.5);
    } else if (field.key() == "mask") {
      file.mask = field.Path();
    } else {
      field.Refuse("[compare] has only tolerance, outliers and mask");
    }
  }
}

Expectation ReadExpectation(const Field& table) {
  Expectation expectation;
  expectation.line = table.line();
  for (const Field& field : table.Entries()) {
    if (field.key() == "pixel") {
      const std::vector<Field> at = field.Elements();
      if (at.size() != 2) field.Refuse("expected [x, y]");
      expectation.pixel = {at[0].Whole(0, limits::kImageSide), at[1].Whole(0, limits::kImageSide)};
    } else if (field.key() == "eval") {
      expectation.expression = field.String();
    } else if (field.key() == "value") {
      expectation.value = field.List();
    } else if (field.key() == "tolerance") {
      expectation.tolerance = field.Number(0);
    } else {
      field.Refuse("[[expect]] has only pixel, eval, value and tolerance");
    }
  }
  const size_t count = expectation.value.size();
  if (expectation.pixel.has_value() == !expectation.expression.empty() || count == 0)
    table.Refuse("it needs a value, and either pixel or eval");
  if (expectation.pixel && count != 3 && count != 4)
    table.Refuse("a pixel's value is three or four levels from 0 to 255");
  return expectation;
}

void AddSweep(const Field& list, bool is_parameter, CaseFile& file) {
  if (list.key().find_first_of("/\\") != std::string::npos) list.Refuse("not a parameter's name");
  Sweep& sweep = file.sweeps.emplace_back(Sweep{list.key(), is_parameter, {}});
  for (const Field& choice : list.Elements()) {
    if (is_parameter) {
      sweep.choices.push_back(choice.List());
    } else if (list.key() == "size") {
      const Size size = choice.ImageSize();
      sweep.choices.push_back({1.0 * size.width, 1.0 * size.height});
    } else {
      sweep.choices.push_back({choice.Number()});
    }
  }
  if (file.CountVariations() > limits::kPicturesInCase)
    list.Refuse(fmt::format("past the limit of {} pictures in a case", limits::kPicturesInCase));
  if (file.sweeps.size() > limits::kListsInSweep)
    list.Refuse(fmt::format("past the limit of {} lists in a sweep", limits::kListsInSweep));
}

void ReadSweep(const Field& table, CaseFile& file) {
  for (const Field& field : table.Entries()) {
    if (field.key() == "set" && field.IsTable()) {
      for (const Field& list : field.Entries()) AddSweep(list, /*is_parameter=*/true, file);
    } else {
      AddSweep(field, field.key() != "size" && field.key() != "time", file);
    }
  }
}

toml::table ParseToml(const fs::path& path, std::string_view text) {
  if (std::count(text.begin(), text.end(), '.') > limits::kDotsInCase)
    Fail("{}: past the limit of {} dots in a case file", path.string(), limits::kDotsInCase);
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    Fail("{}:{}: {}", path.string(), error.source().begin.line, error.description());
  }
}

}  // namespace

std::optional<CaseFile> ParseCase(const fs::path& path, std::string_view text) {
  const toml::table root = ParseToml(path, text);
  if (!root["source"].is_value() && !root.contains("layers") && !root.contains("inputs") &&
      !root.contains("set"))
    return std::nullopt;
  const auto find = [&](const char* key) {
    return root.contains(key) ? std::optional(Field(path, key, *root.get(key))) : std::nullopt;
  };
  if (const auto version = find("version");
      version && version->Whole(1, INT32_MAX) > kCaseVersion) {
    version->Refuse(
        fmt::format("this softshade reads cases up to version {}; upgrade it", kCaseVersion));
  }

  CaseFile file{.path = path, .golden = fs::path(path).replace_extension(".png")};
  Layer layer;
  for (const Field& field : Field(path, "", root).Entries()) {
    const std::string& key = field.key();
    if (key == "compare") {
      ReadCompare(field, file);
    } else if (key == "golden") {
      if (!field.IsBool()) file.golden = field.Path();
      if (field.IsBool() && !field.Bool()) file.golden.clear();
    } else if (key == "expect") {
      for (const Field& table : field.Elements())
        file.expectations.push_back(ReadExpectation(table));
    } else if (key != "version" && key != "layers" && key != "sweep" &&
               !ReadJobField(field, file.job) && !ReadLayerField(field, layer)) {
      field.Refuse("unknown key");
    }
  }
  const auto layers = find("layers");
  if (!layers && layer.source.empty())
    Fail("{}:1: a case needs a source, or layers", path.string());
  if (file.golden.empty() && file.expectations.empty())
    Fail("{}:1: with no golden, a case needs an [[expect]]", path.string());
  file.job.layers = layers ? ReadLayers(*layers, layer) : std::vector{layer};
  if (const auto sweep = find("sweep")) ReadSweep(*sweep, file);
  return file;
}

CaseFile ReadCase(const fs::path& path) {
  std::optional<CaseFile> file = ParseCase(path, ReadText(path));
  if (!file) Fail("{}: not a case file: it has no source", path.string());
  return std::move(*file);
}

}  // namespace softshade
