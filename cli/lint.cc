#include "cli/each_shader.h"
#include "core/fail.h"
#include "render/engines.h"
#include "video/writers.h"

namespace softshade::cli {
namespace {

void WriteMaps(const std::string& name, const LintResult& result) {
  const video::Destination destination{.name = name, .size = result.picture.size()};
  destination.format();
  video::FrameWriter writer(destination);
  Difference all(result.picture.view(), result.picture.view());
  for (int number = 1; const Finding& finding : result.findings) {
    all.Merge(finding.pixels);
    if (!destination.HoldsOneFrame())
      writer.Write(number++, video::VideoFrame(finding.pixels.HeatMap(result.picture.view())));
  }
  if (destination.HoldsOneFrame())
    writer.Write(0, video::VideoFrame(all.HeatMap(result.picture.view())));
  writer.Finish();
}

void Print(const Finding& finding) {
  fmt::print("{}:{}: {}: {} [{}]\n{:>6} | {:.200}\n", finding.file, finding.line,
             finding.IsNote() ? "note" : "warning", finding.text.message, NameOf(finding.rule),
             finding.line, finding.code);
  fmt::print("       first at pixel {},{}{}; it can change {} pixel{}\n", finding.first.x,
             finding.first.y, finding.frame > 0 ? fmt::format(" of frame {}", finding.frame) : "",
             finding.count, finding.count == 1 ? "" : "s");
}

}  // namespace

int Lint(const Flags& flags) {
  if (flags.job.IsFolder() && !flags.lint_map.empty())
    Fail("--map is for one shader, not a folder");
  int warnings = 0;
  int notes = 0;
  const std::vector<Json> results =
      ForEachShader(flags, [&](const Job& job, const std::string& /*name*/) {
        LintResult result = softshade::Lint(job, ThreadsOf(flags.engine.Options()));
        std::erase_if(result.findings, [](const Finding& finding) { return finding.silenced; });
        Json findings = Json::array();
        for (const Finding& finding : result.findings) {
          ++(finding.IsNote() ? notes : warnings);
          findings.push_back(JsonOf(finding));
          if (!flags.json) Print(finding);
        }
        if (!flags.lint_map.empty()) WriteMaps(flags.lint_map, result);
        return Json{{"findings", findings}};
      });
  if (!flags.json)
    fmt::print("{} warning{}, {} note{}\n", warnings, warnings == 1 ? "" : "s", notes,
               notes == 1 ? "" : "s");
  return Conclude(flags, results, {{"warnings", warnings}, {"notes", notes}}, warnings > 0);
}

}  // namespace softshade::cli
