#include "inspect/check.h"

#include "cli/each_shader.h"
#include "core/fail.h"

namespace softshade::cli {
namespace {

std::string_view NameOf(Verdict verdict) {
  return std::array{"same", "unstable", "differs"}[static_cast<size_t>(verdict)];
}

std::string Summary(const Difference& difference, int levels) {
  if (difference.Largest() == 0) return "identical";
  return fmt::format("{:.3f}% within {} levels, at most {} off",
                     100 * difference.ShareWithin(levels), levels, difference.Largest());
}

void PrintFully(const Checker& checker, const CheckResult& result, int levels) {
  fmt::print("ref against {}: {}\n", checker.simd_name(), Summary(result.simd, 0));
  fmt::print("ref against OpenGL: {}\n  driver: {}\n", Summary(result.gl, levels),
             checker.gl_name());
  if (result.frame > 0) fmt::print("  the worst frame is {}\n", result.frame);
  for (const Finding& cause : result.causes)
    fmt::print("  {}:{}: {} [{}]\n", cause.file, cause.line, cause.text.message,
               softshade::NameOf(cause.rule));
  if (result.by_rounding > 0)
    fmt::print("  {} pixels hinge on rounding: on an edge, in a hash, or in an angle\n",
               result.by_rounding);
  if (result.verdict == Verdict::kSame) fmt::print("The pictures agree.\n");
  if (result.verdict == Verdict::kUnstable)
    fmt::print("The pictures differ only where any two drivers may.\n");
  if (result.verdict == Verdict::kDiffers)
    fmt::print("The pictures disagree, in {} pixels that nothing explains.\n",
               result.unexplained + result.simd.CountAbove(0));
}

void PrintRow(const std::string& name, const CheckResult& result, int levels) {
  std::string causes = result.by_rounding > 0 ? " rounding" : "";
  for (const Finding& cause : result.causes)
    causes += fmt::format(" {}:{}", softshade::NameOf(cause.rule), cause.line);
  fmt::print("{:<32} {:<9} {:>8.3f}% {:>4}  {}{}\n", name,
             result.simd.Largest() == 0 ? "identical" : "DIFFERS",
             100 * result.gl.ShareWithin(levels), result.gl.Largest(), NameOf(result.verdict),
             causes);
}

}  // namespace

int Check(const Flags& flags) {
  const int levels = flags.check.tolerance;
  const bool is_folder = flags.job.IsFolder();
  if (is_folder && !flags.check.diff.empty()) Fail("--diff is for one shader, not a folder");
  if (!is_folder)
    LoadSource(flags.job.ToJob().layers.front());  // Bad input is told before a missing driver.
  Checker checker(flags.engine.Options(), {levels, flags.check.outliers});
  if (is_folder && !flags.json)
    fmt::print("{:<32} {:<9} {:>9} {:>4}  verdict\n", "shader", "simd", "OpenGL", "max");
  std::array<int, 3> counts{};
  const std::vector<Json> results =
      ForEachShader(flags, [&](const Job& job, const std::string& name) {
        const CheckResult result = checker.Check(job);
        ++counts[static_cast<size_t>(result.verdict)];
        if (!flags.check.diff.empty())
          WriteImage(flags.check.diff, result.gl.HeatMap(result.picture.view()).view());
        if (!flags.json && is_folder) PrintRow(name, result, levels);
        if (!flags.json && !is_folder) PrintFully(checker, result, levels);
        Json causes = Json::array();
        for (const Finding& cause : result.causes) causes.push_back(JsonOf(cause));
        return Json{{"verdict", NameOf(result.verdict)},
                    {"frame", result.frame},
                    {"simd",
                     {{"engine", checker.simd_name()},
                      {"identical", result.simd.Largest() == 0},
                      {"max_difference", result.simd.Largest()}}},
                    {"gl",
                     {{"driver", checker.gl_name()},
                      {"tolerance", levels},
                      {"share_within", result.gl.ShareWithin(levels)},
                      {"max_difference", result.gl.Largest()},
                      {"pixels_over", result.gl.CountAbove(levels)},
                      {"by_rounding", result.by_rounding},
                      {"unexplained", result.unexplained}}},
                    {"causes", causes}};
      });
  if (is_folder && !flags.json) {
    fmt::print("{} shaders: {} same, {} unstable on any driver, {} differ. OpenGL: {}\n",
               results.size(), counts[0], counts[1], counts[2], checker.gl_name());
  }
  return Conclude(flags, results,
                  {{"same", counts[0]}, {"unstable", counts[1]}, {"differs", counts[2]}},
                  counts[2] > 0);
}

}  // namespace softshade::cli
