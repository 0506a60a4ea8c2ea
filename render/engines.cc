#include "render/engines.h"

#include <algorithm>

#include "core/fail.h"
#include "core/limits.h"
#include "core/notice.h"
#include "core/parallel.h"
#include "core/stopwatch.h"
#include "ref/ref_engine.h"
#include "simd/simd_engine.h"
#include "simd/targets.h"

namespace softshade {
namespace {

// Interprets until that looks dearer than compiling. The two engines give the same bytes, so it
// can change over in the middle of a frame, and needs no model of what a shader costs.
class AutoEngine final : public Engine {
 public:
  AutoEngine(int64_t target, int threads)
      : simd_(target, threads), ref_(ref::MakeEngine(threads)) {}

  void Prepare(const Draw& draw) override {
    if (!Compiles(draw)) ref_->Prepare(draw);
  }

  void Run(const Draw& draw) override {
    const std::optional<double> compiling = simd_.SecondsToPrepare(draw);
    if (!compiling && Compiles(draw)) return simd_.Run(draw);
    BuildAllLevels(draw);
    ref_->Prepare(draw);
    Interpreted& so_far = interpreted_[{draw.shader, VariantOf(draw)}];
    Draw band = draw;
    const int height = draw.area.bottom - draw.area.top;
    // Bands start thin, in case the shader is very slow, and double.
    for (int rows = 8; band.area.top < draw.area.bottom; rows *= 2) {
      const double rows_left =
          draw.area.bottom - band.area.top + static_cast<double>(height) * draw.repeats;
      const double interpreting = so_far.seconds + so_far.seconds_per_row * rows_left;
      band.area.bottom = draw.area.bottom;
      if (interpreting > compiling && Compiles(draw)) return simd_.Run(band);
      band.area.bottom = std::min(band.area.top + rows, draw.area.bottom);
      const Stopwatch watch;
      ref_->Run(band);
      // A thin band may have been held up, as by starting threads, so it counts for less.
      constexpr double kNoise = 0.002;
      so_far = {so_far.seconds + watch.Seconds(),
                std::max(watch.Seconds() - kNoise, 0.0) / (band.area.bottom - band.area.top)};
      band.area.top = band.area.bottom;
    }
  }

  void BuildLevels(Surface& surface, int count) override { simd_.BuildLevels(surface, count); }

  std::string Describe() const override {
    return can_compile_ ? simd_.Describe() : ref_->Describe();
  }

 private:
  struct Interpreted {
    double seconds = 0;
    double seconds_per_row = 0;
  };

  bool Compiles(const Draw& draw) {
    if (!can_compile_ && simd_.SecondsToPrepare(draw)) return false;
    try {
      simd_.Prepare(draw);
      return true;
    } catch (const MissingError& error) {
      NoticeOnce(fmt::format("interpreting shaders, which is slower but gives the same bytes: {}",
                             error.what()));
      can_compile_ = false;
      return false;
    }
  }

  simd::SimdEngine simd_;
  std::unique_ptr<Engine> ref_;
  bool can_compile_ = true;
  std::map<ShaderKey, Interpreted> interpreted_;
};

}  // namespace

int ThreadsOf(const EngineOptions& options) {
  if (options.threads < 0 || options.threads > limits::kThreads) {
    Fail("bad number of threads {}: it must be 1 to {}", options.threads, limits::kThreads);
  }
  return options.threads > 0 ? options.threads : DefaultThreads();
}

std::unique_ptr<Engine> MakeEngine(const EngineOptions& options, gpu_check::Purpose purpose) {
  const int threads = ThreadsOf(options);
  const int64_t target = simd::TargetNamed(options.target);
  switch (options.engine) {
    case EngineKind::kRef: return ref::MakeEngine(threads);
    case EngineKind::kSimd: return std::make_unique<simd::SimdEngine>(target, threads);
    case EngineKind::kGl: return gpu_check::MakeEngine(purpose, threads);
    default: return std::make_unique<AutoEngine>(target, threads);
  }
}

}  // namespace softshade
