#include "cli/each_shader.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/error.h"
#include "core/notice.h"

namespace softshade::cli {
namespace {

void DropUnknownSettings(Layer& layer) {
  const std::shared_ptr<const Source> source = LoadSource(layer);
  const auto keep_known = [](auto& settings, const auto& known) {
    std::erase_if(settings,
                  [&](const auto& setting) { return Named(known, setting.first) == nullptr; });
  };
  keep_known(layer.inputs, InputsOf(*source));
  keep_known(layer.samplers, InputsOf(*source));
  keep_known(layer.set, ParametersOf(*source));
}

void NoteStandIns(const Job& job) {
  const Layer& layer = job.layers.front();
  for (const InputInfo& input : InputsOf(*LoadSource(layer))) {
    if (input.required && !layer.inputs.contains(input.name))
      NoticeOnce("a test picture stands in for each input that -i does not give");
  }
}

}  // namespace

std::string Dump(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

std::vector<Json> ForEachShader(const Flags& flags,
                                const std::function<Json(const Job&, const std::string&)>& run) {
  const bool is_folder = flags.job.IsFolder();
  std::vector<Json> results;
  for (Job& job : flags.job.ToJobs()) {
    const std::string name = is_folder ? std::filesystem::path(job.layers[0].source)
                                             .lexically_proximate(flags.job.source)
                                             .string()
                                       : flags.job.source;
    Json& result = results.emplace_back(Json{{"source", name}});
    try {
      if (is_folder) DropUnknownSettings(job.layers[0]);
      NoteStandIns(job);
      result.update(run(job, name));
    } catch (const Error& error) {
      if (!is_folder) throw;
      result["error"] = error.what();
      if (!flags.json) fmt::print("{:<32} error: {}\n", name, error.what());
    }
  }
  return results;
}

int Conclude(const Flags& flags, const std::vector<Json>& results, Json summary, bool found) {
  summary["shaders"] = results;
  if (flags.json) fmt::print("{}", Dump(flags.job.IsFolder() ? summary : results.front()));
  const bool has_errors = std::any_of(results.begin(), results.end(),
                                      [](const Json& result) { return result.contains("error"); });
  return has_errors ? kBadInput : found ? kFound : kFine;
}

Json JsonOf(const Finding& finding) {
  Json operands = Json::array();
  // JSON has no NaN or infinity.
  for (const double x : finding.text.operands)
    operands.push_back(std::isfinite(x) ? Json(x) : Json(fmt::format("{}", x)));
  return {{"rule", NameOf(finding.rule)},
          {"severity", finding.IsNote() ? "note" : "warning"},
          {"file", finding.file},
          {"line", finding.line},
          {"message", finding.text.message},
          {"frame", finding.frame},
          {"pixel", {finding.first.x, finding.first.y}},
          {"operands", operands},
          {"count", finding.count}};
}

}  // namespace softshade::cli
