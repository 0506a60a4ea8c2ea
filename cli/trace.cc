#include "inspect/trace.h"

#include <fmt/format.h>

#include <cmath>

#include "cli/commands.h"
#include "core/fail.h"
#include "core/job_text.h"

namespace softshade::cli {

int Trace(const Flags& flags) {
  const Numbers at = ParseNumbers(flags.trace.pixel, "--pixel");
  const auto is_whole = [](double x) { return x == std::floor(x) && std::abs(x) < 1e9; };
  if (at.size() != 2 || !is_whole(at[0]) || !is_whole(at[1]))
    Fail("--pixel {}: write it as X,Y in whole pixels", flags.trace.pixel);
  const softshade::Trace trace = TracePixel(
      flags.job.ToJob(), {static_cast<int>(at[0]), static_cast<int>(at[1])}, flags.trace.steps);
  const TraceStep* last = nullptr;
  for (const TraceStep& step : trace.steps) {
    const bool is_new_file = last == nullptr || last->file != step.file;
    if (is_new_file) fmt::print("{}\n", step.file);
    if (is_new_file || last->line != step.line)
      fmt::print("{:>6} | {:.200}\n", step.line, step.code);
    fmt::print("       :     {}\n", step.what);
    last = &step;
  }
  if (trace.left_out > 0) fmt::print("... and {} more steps; --steps shows them\n", trace.left_out);
  if (!trace.is_covered) fmt::print("No node covers this pixel.\n");
  fmt::print("pixel {},{} = {}\n", at[0], at[1], fmt::join(trace.levels, ","));
  return kFine;
}

}  // namespace softshade::cli
