// Google Benchmark on the effects' draws: for each target, thread count and size, beside the peers.
// Pass --benchmark_enable_random_interleaving with repetitions to compare on a noisy machine.
#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include <cmath>
#include <cstring>

#include "core/error.h"
#include "inspect/stand_ins.h"
#include "inspect/timing.h"
#include "render/engines.h"
#include "simd/targets.h"

#ifdef SOFTSHADE_HAS_OPENCV
#include <opencv2/imgproc.hpp>
#endif

namespace softshade {
namespace {

void CountPixels(benchmark::State& state, Size size) {
  state.counters["Mpixel"] = {size.width * (size.height / 1e6),
                              benchmark::Counter::kIsIterationInvariantRate};
}

void Draws(benchmark::State& state, const Job& job, const EngineOptions& options) try {
  Timer timer(job, MakeEngine(options, gpu_check::Purpose::kTime));
  for ([[maybe_unused]] const auto iteration : state)
    state.SetIterationTime(timer.NextFrame() / 1000);
  CountPixels(state, timer.size());
} catch (const MissingError& error) {
  state.SkipWithError(error.what());
}

void Memcpy(benchmark::State& state, Size size) {
  const Image from = TestPicture(size, 1);
  const Image to(size);
  for ([[maybe_unused]] const auto iteration : state) {
    std::memcpy(to.view().data, from.view().data,
                from.view().row_bytes() * static_cast<size_t>(size.height));
    benchmark::ClobberMemory();
  }
  CountPixels(state, size);
}

#ifdef SOFTSHADE_HAS_OPENCV
// A bulge like the trampoline's, from a map that is made beforehand.
void Remap(benchmark::State& state, Size size) {
  const Image picture = TestPicture(size, 1);
  const cv::Mat from(size.height, size.width, CV_8UC4, picture.view().data);
  cv::Mat map(from.size(), CV_32FC2);
  const cv::Vec2f half(static_cast<float>(size.width) / 2, static_cast<float>(size.height) / 2);
  map.forEach<cv::Vec2f>([&](cv::Vec2f& source, const int* at) {
    const cv::Vec2f away = cv::Vec2f(static_cast<float>(at[1]), static_cast<float>(at[0])) - half;
    source = half + away * (1.3f - 0.3f * std::min(std::hypot(away[0] / half[0], away[1] / half[1]),
                                                   1.0f));
  });
  cv::Mat to;
  for ([[maybe_unused]] const auto iteration : state)
    cv::remap(from, to, map, {}, cv::INTER_LINEAR, cv::BORDER_REPLICATE);
  CountPixels(state, size);
}
#endif

void Register(Size size) {
  const std::pair<const char*, Layer> effects[] = {
      {"trampoline", {.source = "trampoline", .set = {{"force", {-0.3}}}}},
      {"trampoline_linear",
       {.source = "trampoline",
        .samplers = {{"screen", {true, false}}},
        .set = {{"force", {-0.3}}}}},
      {"magnifier", {.source = "magnifier", .set = {{"zoom", {0.43}}}}},
      {"push", {.source = "push", .set = {{"progress", {0.3337}}}}}};
  const std::string dimensions = fmt::format("{}x{}", size.width, size.height);
  const int cores = ThreadsOf({});
  std::vector<std::pair<std::string, EngineOptions>> engines;
  for (const int64_t target : simd::Targets()) {
    for (int threads = 1; threads <= cores; threads *= 2)
      engines.push_back(
          {simd::TargetName(target), {EngineKind::kSimd, simd::TargetName(target), threads}});
  }
  engines.push_back({"ref", {EngineKind::kRef, "", cores}});
  engines.push_back({"gl", {EngineKind::kGl, "", cores}});
  for (const auto& [effect, layer] : effects) {
    for (const auto& [engine, options] : engines) {
      const std::string name =
          fmt::format("{}/{}/{}/threads:{}", effect, dimensions, engine, options.threads);
      benchmark::RegisterBenchmark(name.c_str(), Draws, Job{.layers = {layer}, .size = size},
                                   options)
          ->UseManualTime();
    }
  }
  benchmark::RegisterBenchmark(("memcpy/" + dimensions).c_str(), Memcpy, size)->UseRealTime();
#ifdef SOFTSHADE_HAS_OPENCV
  benchmark::RegisterBenchmark(("opencv_remap/" + dimensions).c_str(), Remap, size)->UseRealTime();
#endif
}

}  // namespace
}  // namespace softshade

int main(int argc, char** argv) {
  benchmark::SetDefaultTimeUnit(benchmark::kMillisecond);
  benchmark::Initialize(&argc, argv);
  for (const softshade::Size size :
       {softshade::Size{256, 256}, {1280, 720}, {1920, 1080}, {3840, 2160}})
    softshade::Register(size);
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
}
