#include <cmath>

#include "cli/each_shader.h"
#include "core/fail.h"
#include "core/files.h"
#include "core/job_text.h"
#include "inspect/timing.h"
#include "render/engines.h"

namespace softshade::cli {
namespace {

Json JsonOf(const Timer& timer, const Timing& timing) {
  const Size size = timer.size();
  return {{"engine", timer.engine_name()},
          {"size", {size.width, size.height}},
          {"median_ms", timing.median_ms()},
          {"megapixels_per_second", size.width * (size.height / timing.median_ms()) / 1000},
          {"rounds_ms", timing.rounds_ms},
          {"first_frame_ms", timer.first_frame_ms()}};
}

void PrintTiming(const Json& result) {
  fmt::print("{:9.3f} ms {:7.0f} Mpixel/s   first frame {:.0f} ms   {}\n",
             result["median_ms"].get<double>(), result["megapixels_per_second"].get<double>(),
             result["first_frame_ms"].get<double>(), result["engine"].get<std::string>());
}

// Adds "change" and "baseline_ms" to the result. A single source is compared whatever its name was.
void CompareWithBaseline(const std::string& file, const std::string& name, bool by_name,
                         const Timing& timing, Json& result) {
  try {
    const Json baseline = Json::parse(ReadText(file));
    for (const Json& old : baseline.at("shaders")) {
      if ((by_name || baseline["shaders"].size() > 1) && old.at("source") != name) continue;
      if (old.at("size") != result["size"] || old.at("threads") != result["threads"]) {
        Fail("{}: the baseline was timed at another size or on another number of threads", file);
      }
      const Timing before{old.at("rounds_ms").get<std::vector<double>>()};
      if (before.rounds_ms.empty()) break;
      result["baseline_ms"] = before.median_ms();
      result["change"] =
          std::array{"noise", "faster", "slower"}[static_cast<size_t>(Compare(before, timing))];
      return;
    }
  } catch (const Json::exception& error) {
    Fail("{}: not a baseline that bench --save wrote: {}", file, error.what());
  }
  Fail("{}: the baseline has no times for {}", file, name);
}

std::string ChangeText(const Json& result) {
  if (!result.contains("change")) return "";
  const double percent =
      100 * (result["median_ms"].get<double>() / result["baseline_ms"].get<double>() - 1);
  const auto change = result["change"].get<std::string>();
  return fmt::format("{:+.1f}% on the baseline: {}", percent,
                     change == "noise" ? "within the noise" : change + ", beyond the noise");
}

void Print(const std::string& name, const Json& result, bool as_row) {
  const bool has_peer = result.contains("peer");
  if (as_row) {
    const std::string peer =
        has_peer ? fmt::format(" {:9.3f} ms {:7.2f}x", result["peer"]["median_ms"].get<double>(),
                               result["ratio"].get<double>())
                 : "";
    fmt::print("{:<32} {:9.3f} ms{}  {}\n", name, result["median_ms"].get<double>(), peer,
               ChangeText(result));
    return;
  }
  fmt::print("{}, {}x{}, {} threads, the draw alone:\n", name, result["size"][0].get<int>(),
             result["size"][1].get<int>(), result["threads"].get<int>());
  PrintTiming(result);
  if (has_peer) {
    PrintTiming(result["peer"]);
    fmt::print("{:9.2f} times as fast\n", result["ratio"].get<double>());
  }
  if (result.contains("change")) fmt::print("{}\n", ChangeText(result));
}

}  // namespace

int Bench(const Flags& flags) {
  const bool is_folder = flags.job.IsFolder();
  EngineOptions ours = flags.engine.Options();
  if (ours.engine == EngineKind::kAuto) ours.engine = EngineKind::kSimd;
  std::optional<EngineOptions> theirs;
  if (!flags.bench.against.empty())
    theirs = {ParseEngine(flags.bench.against, "--against"), ours.target, ours.threads};
  const double seconds = flags.bench.seconds > 0 ? flags.bench.seconds : is_folder ? 0.2 : 1;

  double log_sum = 0;
  int ratios = 0;
  bool is_slower = false;
  const std::vector<Json> results =
      ForEachShader(flags, [&](const Job& job, const std::string& name) {
        Timer timer(job, MakeEngine(ours, gpu_check::Purpose::kTime));
        std::optional<Timer> peer;
        std::vector<std::function<double()>> contestants{[&] { return timer.NextFrame(); }};
        if (theirs)
          contestants.emplace_back(
              [&other = peer.emplace(job, MakeEngine(*theirs, gpu_check::Purpose::kTime))] {
                return other.NextFrame();
              });
        const std::vector<Timing> timings = Race(contestants, seconds);
        Json result = JsonOf(timer, timings[0]);
        result["threads"] = ThreadsOf(ours);
        if (peer) {
          const double ratio = timings[1].median_ms() / timings[0].median_ms();
          result["peer"] = JsonOf(*peer, timings[1]);
          result["ratio"] = ratio;
          log_sum += std::log(ratio);
          ++ratios;
        }
        if (!flags.bench.baseline.empty())
          CompareWithBaseline(flags.bench.baseline, name, is_folder, timings[0], result);
        is_slower = is_slower || result.value("change", "") == "slower";
        if (!flags.json) Print(name, result, is_folder);
        return result;
      });
  Json summary = Json::object();
  if (ratios > 0) summary["geometric_mean_ratio"] = std::exp(log_sum / ratios);
  if (ratios > 0 && is_folder && !flags.json)
    fmt::print("geometric mean of {} ratios: {:.2f}x\n", ratios, std::exp(log_sum / ratios));
  if (!flags.bench.save.empty()) WriteFile(flags.bench.save, Dump({{"shaders", results}}));
  return Conclude(flags, results, summary, is_slower);
}

}  // namespace softshade::cli
