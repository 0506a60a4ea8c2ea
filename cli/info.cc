#include <fmt/format.h>

#include "cli/commands.h"
#include "core/error.h"
#include "core/job_text.h"
#include "render/controls.h"
#include "render/engines.h"
#include "simd/jit/compiler.h"
#include "simd/targets.h"

namespace softshade::cli {
namespace {

void PrintTransitions() {
  if (!std::filesystem::is_directory(TransitionsFolder()))
    return fmt::print("Transitions: none; scripts/setup fetches them\n");
  fmt::print("Transitions:");
  size_t column = 100;
  for (const std::filesystem::path& file : SourcesIn(TransitionsFolder())) {
    const std::string name = file.stem();
    if (column + name.size() >= 99) {
      fmt::print("\n ");
      column = 1;
    }
    fmt::print(" {}", name);
    column += name.size() + 1;
  }
  fmt::print("\n");
}

void PrintMachine() {
  fmt::print("Effects:\n");
  for (const effects::Effect& effect : effects::AllEffects())
    fmt::print("  {:<12}{}\n", effect.name, effect.summary);
  PrintTransitions();
  std::vector<std::string> targets;
  for (const int64_t target : simd::Targets()) targets.push_back(simd::TargetName(target));
  const simd::Compiler compiler(simd::Targets().front());
  fmt::print("Targets:  {}\nThreads:  {}\n", fmt::join(targets, " "), ThreadsOf({}));
  fmt::print("Compiler: {}\n", compiler.path().empty() ? "none, so shaders are interpreted"
                                                       : compiler.path().string());
  fmt::print("Cache:    {}\n", simd::Cache::DefaultFolder().string());
  try {
    fmt::print("OpenGL:   {}\n", MakeEngine({.engine = EngineKind::kGl})->Describe());
  } catch (const MissingError& error) {
    fmt::print("OpenGL:   {}\n", error.what());
  }
}

void PrintSource(const Source& source) {
  fmt::print("{}{}\nDialect: {}\n", source.name,
             source.effect != nullptr ? ": " + source.effect->summary : "",
             source.godot.either_version ? "godot3 or godot4" : NameOf(source.dialect));
  if (source.shadertoy.passes.size() > 1)
    fmt::print("Passes: {}\n", source.shadertoy.passes.size());
  fmt::print("Inputs (-i NAME=FILE):\n");
  for (const InputInfo& input : InputsOf(source)) {
    const auto stored = source.godot.images.find(input.name);
    const std::string state = stored != source.godot.images.end() ? stored->second.string()
                              : input.required                    ? "required"
                                                                  : "optional";
    fmt::print("  {:<20} {}{}{}\n", input.name, state, input.help.empty() ? "" : ": ", input.help);
  }
  fmt::print("Parameters (--set NAME=VALUE):\n");
  for (const effects::Parameter& parameter : ParametersOf(source)) {
    const std::string value = fmt::format("{:.7}", fmt::join(parameter.initial, ","));
    const bool by_host = source.effect == nullptr && source.dialect == Dialect::kTransition &&
                         parameter.name == "progress";
    const std::string help = by_host ? "over frames, it runs from 0 to 1" : parameter.help;
    fmt::print("  {:<20} {:<8} {:<{}}{}\n", parameter.name, parameter.type_name,
               by_host ? "0.5" : value, help.empty() ? 1 : 11, help);
  }
}

}  // namespace

int Info(const Flags& flags) {
  if (flags.info_source.empty()) {
    PrintMachine();
    return kFine;
  }
  JobFlags job = flags.job;
  job.source = flags.info_source;
  for (const Layer& layer : job.ToJob().layers) PrintSource(*LoadSource(layer));
  return kFine;
}

}  // namespace softshade::cli
