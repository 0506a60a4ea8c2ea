#pragma once

#include "render/scene.h"
#include "video/readers.h"

namespace softshade::video {

// A scene whose inputs may be videos, or "-" for raw frames on standard input. Frame n of the job
// sees each video at the job's time for that frame.
class Playback {
 public:
  Playback(const Job& job, Engine& engine, const ImageLoader& load = ReadImage);

  Scene& scene() { return scene_; }

  // Gives the inputs their pixels for `frame`. Frames go forwards. False if standard input has
  // ended.
  bool Seek(int frame);
  Image Render(int frame = 0, Format format = Format::kRgba8);

 private:
  struct Feed {
    size_t layer;
    std::string name;
    std::optional<Clip> clip;
    std::unique_ptr<FrameReader> reader;
    int next_frame = 0;
    VideoFrame current;
  };

  bool Advance(int frame);

  Job job_;
  std::vector<Feed> feeds_;  // Before the scene, which looks at their pixels.
  Scene scene_;
  int frame_ = -1;
};

// The job's video inputs, in order.
std::vector<Clip> ClipsOf(const Job& job);

}  // namespace softshade::video
