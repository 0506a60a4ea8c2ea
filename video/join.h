#pragma once

#include <functional>

#include "core/job.h"
#include "video/writers.h"

namespace softshade::video {

struct JoinJob {
  std::vector<std::filesystem::path> clips;  // Videos or stills.
  Layer transition;                          // Its `fit` is how each clip fills the frame.
  double duration = 1;
  Easing easing = Easing::kLinear;
  double hold = 2;  // How long a still shows by itself.
  // These two default to those of the first clip that has them.
  std::optional<Size> size;
  std::optional<double> fps;
};

// Plays the clips one after another, each overlapping the next by the transition. `destination`
// needs only its name and encoder settings. `progress` gets the frames done and their total.
void Join(const JoinJob& job, Destination destination, const EngineOptions& options,
          const std::function<void(int, int)>& progress);

}  // namespace softshade::video
