#include <algorithm>
#include <cmath>

#include "cli/commands.h"
#include "cli/progress.h"
#include "core/fail.h"
#include "core/files.h"
#include "core/job_text.h"
#include "core/limits.h"
#include "golden/case_file.h"
#include "render/engines.h"
#include "video/playback.h"

namespace softshade::cli {
namespace {

std::pair<int, int> ParseRange(const std::string& text, int frames) {
  const auto ends = Split(text, '-');
  if (ends.size() != 2) Fail("--range {}: write it as FIRST-LAST, such as 0-99", text);
  const double first = ParseNumber(std::string(ends[0]), "--range");
  const double last = ParseNumber(std::string(ends[1]), "--range");
  if (first != std::floor(first) || last != std::floor(last) || first > last || first >= frames) {
    Fail("--range {}: the job's frames are 0 to {}", text, frames - 1);
  }
  // The last piece of a split job may run past the end.
  return {static_cast<int>(first), static_cast<int>(std::min(last, frames - 1.0))};
}

// With no --fps or --frames, a job follows its videos, and ends with the shortest.
void FollowClips(const std::vector<video::Clip>& clips, const JobFlags& flags, bool many_frames,
                 Job& job) {
  if (clips.empty()) return;
  if (!flags.fps && job.fps == Job().fps) job.fps = clips.front().fps;
  if (flags.frames || job.frames > 1 || !many_frames) return;
  job.frames = limits::kFrames;
  for (const video::Clip& clip : clips) {
    const double left = clip.FramesAt(job.fps) - std::round(job.time.value_or(0) * job.fps);
    job.frames = static_cast<int>(std::clamp(left, 1.0, 1.0 * job.frames));
  }
}

bool ReadsPipe(const Job& job) {
  return std::any_of(job.layers.begin(), job.layers.end(), [](const Layer& layer) {
    return std::any_of(layer.inputs.begin(), layer.inputs.end(),
                       [](const auto& input) { return input.second == "-"; });
  });
}

}  // namespace

int Render(const Flags& flags) {
  Job job = flags.job.ToJob();
  video::Destination destination = flags.Destination();
  const Format format = destination.format();
  const std::vector<video::Clip> clips = video::ClipsOf(job);
  FollowClips(clips, flags.job, !destination.HoldsOneFrame(), job);
  const std::unique_ptr<Engine> engine = MakeEngine(flags.EngineFor(destination));
  video::Playback playback(job, *engine);

  const bool until_end =
      ReadsPipe(job) && job.frames == 1 && !flags.job.frames && !destination.HoldsOneFrame();
  const int frames = until_end ? limits::kFrames : job.frames;
  const auto [first, last] = flags.render.range.empty() ? std::pair(0, frames - 1)
                                                        : ParseRange(flags.render.range, frames);
  if (first != last && destination.HoldsOneFrame()) {
    Fail("{} holds one frame, not {}; number the files, as in f%04d.png, or name a video",
         destination.name, last - first + 1);
  }
  destination.size = playback.scene().size();
  destination.fps = job.fps;
  destination.seconds = (last - first + 1) / job.fps;
  const auto with_sound = std::find_if(clips.begin(), clips.end(),
                                       [](const video::Clip& clip) { return clip.has_sound; });
  if (with_sound != clips.end() && !until_end) {
    destination.sounds.push_back({*with_sound,
                                  std::max(job.time.value_or(0), 0.0) + first / job.fps, 0,
                                  destination.seconds});
  }

  Progress progress;
  std::optional<video::FrameWriter> writer;  // Made once a frame has shown that the job is sound.
  for (int frame = first; frame <= last; ++frame) {
    if (!playback.Seek(frame)) {
      if (!until_end || frame == first) Fail("standard input ends before frame {}", frame);
      break;
    }
    const Image image(destination.size, format);
    if (playback.scene().Render(image.view(), frame)) {
      progress.Clear();
      fmt::print(stderr, "trampoline: finished at frame {}\n", frame);
    }
    if (!writer) writer.emplace(destination);
    writer->Write(frame, video::VideoFrame(image));
    progress.Show(frame - first + 1, until_end ? std::nullopt : std::optional(last - first + 1));
  }
  if (writer) writer->Finish();
  if (!flags.render.save_case.empty())
    WriteFile(flags.render.save_case, CaseText(job, flags.render.save_case));
  return kFine;
}

}  // namespace softshade::cli
