#pragma once

#include "video/playback.h"

namespace softshade {

// Times the draws of a job on one engine. Missing inputs get stand-ins.
class Timer {
 public:
  Timer(const Job& job, std::unique_ptr<Engine> engine, const ImageLoader& load = ReadImage);
  Timer(const Timer&) = delete;
  Timer& operator=(const Timer&) = delete;
  ~Timer();

  // Renders the next frame, and gives the milliseconds that its draws took.
  double NextFrame();

  Size size() const { return target_.size(); }
  std::string engine_name() const;
  // Of the first frame: compiling, uploading, building mip levels and drawing.
  double first_frame_ms() const { return first_frame_ms_; }

 private:
  class TimedEngine;

  int frames_;
  std::unique_ptr<TimedEngine> engine_;
  video::Playback playback_;  // A video stays on its first frame.
  Image target_;
  int next_ = 0;
  double first_frame_ms_ = 0;
};

struct Timing {
  std::vector<double> rounds_ms;  // The median of each round, in increasing order.

  double median_ms() const { return rounds_ms[rounds_ms.size() / 2]; }
  double low_ms() const { return rounds_ms[rounds_ms.size() / 4]; }
  double high_ms() const { return rounds_ms[rounds_ms.size() - 1 - rounds_ms.size() / 4]; }
};

// Runs the contestants in turn, in several rounds, for about `seconds` each. Each gives the
// milliseconds of one run.
std::vector<Timing> Race(const std::vector<std::function<double()>>& contestants, double seconds);

enum class Change : uint8_t { kNoise, kFaster, kSlower };

// A change counts if the middle halves of the two runs' rounds are over 5% apart.
Change Compare(const Timing& baseline, const Timing& now);

}  // namespace softshade
