#include "cli/commands.h"
#include "core/fail.h"
#include "core/files.h"
#include "core/job_text.h"
#include "core/parallel.h"
#include "golden/case_file.h"
#include "render/engines.h"
#include "render/source.h"

namespace softshade::cli {
namespace {

// Calls `take(name, value, what)` for each NAME=VALUE.
template <class Take>
void ForEachPair(const std::vector<std::string>& pairs, std::string_view option,
                 std::string_view value, Take take) {
  for (const std::string& pair : pairs) {
    const size_t equals = pair.find('=');
    if (equals == 0 || equals == std::string::npos || equals + 1 == pair.size())
      Fail("{} {}: write it as NAME={}", option, pair, value);
    const std::string name = pair.substr(0, equals);
    take(name, pair.substr(equals + 1), fmt::format("{} {}", option, name));
  }
}

}  // namespace

double ParseNumber(const std::string& text, std::string_view what) {
  std::vector<double> parts;
  for (const std::string_view part : Split(text, '/')) {
    const Numbers numbers = ParseNumbers(part, what);
    if (numbers.size() != 1)
      Fail("{}: '{}' is not one number; write decimals with a point", what, text);
    parts.push_back(numbers[0]);
  }
  if (parts.size() > 2 || (parts.size() == 2 && parts[1] == 0))
    Fail("{}: '{}' is not a number", what, text);
  return parts.size() == 1 ? parts[0] : parts[0] / parts[1];
}

EngineOptions EngineFlags::Options() const {
  if (threads && *threads < 1) Fail("--threads: {} is not 1 or more", *threads);
  return {ParseEngine(engine, "--engine"), target, threads.value_or(0)};
}

video::Destination Flags::Destination() const {
  return {.name = output.name,
          .crf = output.crf,
          .preset = output.preset,
          .threads = ThreadsOf(engine.Options())};
}

EngineOptions Flags::EngineFor(const video::Destination& destination) const {
  EngineOptions options = engine.Options();
  if (options.threads == 0 && options.engine != EngineKind::kGl && !destination.HoldsOneFrame())
    options.threads = SharingThreads();
  return options;
}

Job JobFlags::ToJob() const {
  Job job =
      ExtensionOf(source) == ".toml" ? ReadCase(source).job : Job{.layers = {{.source = source}}};
  // In a stack of layers the screen is under the first, and other settings are for the top one.
  Layer& layer = job.layers.back();
  ForEachPair(inputs, "-i", "FILE",
              [&](const std::string& name, const std::string& file, const std::string& /*what*/) {
                (name == "screen" ? job.layers.front() : layer).inputs[name] = file;
              });
  ForEachPair(samplers, "--sampler", "linear,clamp",
              [&](const std::string& name, const std::string& how, const std::string& what) {
                layer.samplers[name] = ParseSampler(how, what);
              });
  ForEachPair(values, "--set", "VALUE",
              [&](const std::string& name, const std::string& value, const std::string& what) {
                layer.set[name] = ParseNumbers(value, what);
                layer.animate.erase(name);
              });
  if (rect) layer.rect = RectOf(ParseNumbers(*rect, "--rect"), "--rect");
  if (color) layer.color = ColorOf(ParseNumbers(*color, "--color"), "--color");
  if (modulate) layer.modulate = ColorOf(ParseNumbers(*modulate, "--modulate"), "--modulate");
  if (fit) layer.fit = ParseFit(*fit, "--fit");
  for (Layer& each : job.layers) {
    if (dialect) each.dialect = ParseDialect(*dialect, "--dialect");
  }
  if (size) job.size = ParseSize(*size, "--size");
  if (time) job.time = ParseNumber(*time, "--time");
  if (fps) job.fps = ParseNumber(*fps, "--fps");
  job.frames = frames.value_or(job.frames);
  return job;
}

bool JobFlags::IsFolder() const {
  std::error_code ignored;
  return effects::FindEffect(source) == nullptr && std::filesystem::is_directory(source, ignored);
}

std::vector<Job> JobFlags::ToJobs() const {
  if (!IsFolder()) return {ToJob()};
  std::vector<Job> jobs;
  for (const std::filesystem::path& file : SourcesIn(source)) {
    JobFlags one = *this;
    one.source = file;
    jobs.push_back(one.ToJob());
  }
  if (jobs.empty()) Fail("{}: there are no shaders in this folder", source);
  return jobs;
}

}  // namespace softshade::cli
