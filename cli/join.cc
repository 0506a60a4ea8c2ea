#include "video/join.h"

#include "cli/commands.h"
#include "cli/progress.h"
#include "core/job_text.h"

namespace softshade::cli {

int Join(const Flags& flags) {
  const Job job = flags.job.ToJob();
  const video::JoinJob join{.clips = {flags.join.clips.begin(), flags.join.clips.end()},
                            .transition = job.layers.back(),
                            .duration = ParseNumber(flags.join.duration, "--duration"),
                            .easing = ParseEasing(flags.join.easing, "--easing"),
                            .hold = ParseNumber(flags.join.hold, "--hold"),
                            .size = job.size,
                            .fps = flags.job.fps ? std::optional(job.fps) : std::nullopt};
  Progress progress;
  const video::Destination destination = flags.Destination();
  video::Join(join, destination, flags.EngineFor(destination),
              [&](int done, int total) { progress.Show(done, total); });
  return kFine;
}

}  // namespace softshade::cli
