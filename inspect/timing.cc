#include "inspect/timing.h"

#include <algorithm>
#include <thread>

#include "core/stopwatch.h"
#include "inspect/stand_ins.h"

namespace softshade {

class Timer::TimedEngine final : public Engine {
 public:
  explicit TimedEngine(std::unique_ptr<Engine> inner) : inner_(std::move(inner)) {}

  void Prepare(const Draw& draw) override { inner_->Prepare(draw); }
  void Run(const Draw& draw) override {
    inner_->Prepare(draw);
    const Stopwatch watch;
    inner_->Run(draw);
    seconds += watch.Seconds();
  }
  void BuildLevels(Surface& surface, int count) override { inner_->BuildLevels(surface, count); }
  void PixelsChanged(Surface& surface) override { inner_->PixelsChanged(surface); }
  void LevelsChanged(Surface& surface) override { inner_->LevelsChanged(surface); }
  void ReadBack(Surface& surface) override {
    if (reads_back) inner_->ReadBack(surface);
  }
  std::string Describe() const override { return inner_->Describe(); }

  double seconds = 0;
  bool reads_back = true;

 private:
  std::unique_ptr<Engine> inner_;
};

Timer::Timer(const Job& job, std::unique_ptr<Engine> engine, const ImageLoader& load)
    : frames_(job.frames),
      engine_(std::make_unique<TimedEngine>(std::move(engine))),
      playback_(job, *engine_, load) {
  playback_.Seek(0);
  SupplyStandIns(playback_.scene(), job);
  target_ = Image(playback_.scene().size());
  // Going back to the first frame would make a feedback shader start again.
  if (playback_.scene().layer(0).source().shadertoy.passes.size() > 1) frames_ = INT32_MAX;
  const Stopwatch watch;
  NextFrame();
  first_frame_ms_ = 1000 * watch.Seconds();
  // Only a later layer looks at the picture. Fetching it would push the inputs out of the cache.
  engine_->reads_back = job.layers.size() > 1;
}

Timer::~Timer() = default;

std::string Timer::engine_name() const { return engine_->Describe(); }

double Timer::NextFrame() {
  engine_->seconds = 0;
  playback_.scene().Render(target_.view(), next_++ % frames_);
  return 1000 * engine_->seconds;
}

std::vector<Timing> Race(const std::vector<std::function<double()>>& contestants, double seconds) {
  constexpr int kMostRounds = 9;
  constexpr int kFewestRounds = 3;
  std::vector<Timing> timings(contestants.size());
  const Stopwatch whole;
  for (int round = 0; round < kMostRounds; ++round) {
    if (round >= kFewestRounds &&
        whole.Seconds() > 1.5 * seconds * static_cast<double>(contestants.size()))
      break;
    for (size_t i = 0; i < contestants.size(); ++i) {
      // OpenMP's idle threads spin for a while, which would hold the next contestant up.
      if (contestants.size() > 1) std::this_thread::sleep_for(std::chrono::milliseconds(10));
      std::vector<double> runs;
      for (const Stopwatch watch; runs.empty() || watch.Seconds() < seconds / kMostRounds;)
        runs.push_back(contestants[i]());
      std::sort(runs.begin(), runs.end());
      timings[i].rounds_ms.push_back(runs[(runs.size() - 1) / 2]);
    }
  }
  for (Timing& timing : timings) std::sort(timing.rounds_ms.begin(), timing.rounds_ms.end());
  return timings;
}

Change Compare(const Timing& baseline, const Timing& now) {
  constexpr double kMargin = 1.05;
  if (now.low_ms() > baseline.high_ms() * kMargin) return Change::kSlower;
  return baseline.low_ms() > now.high_ms() * kMargin ? Change::kFaster : Change::kNoise;
}

}  // namespace softshade
