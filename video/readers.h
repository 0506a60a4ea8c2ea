#pragma once

#include "core/job.h"
#include "video/clip.h"
#include "video/frame.h"

namespace softshade::video {

class FrameReader {
 public:
  FrameReader() = default;
  FrameReader(const FrameReader&) = delete;
  FrameReader& operator=(const FrameReader&) = delete;
  virtual ~FrameReader() = default;

  // Nothing at the end of standard input. A clip holds its last frame for ever.
  virtual std::optional<VideoFrame> Next() = 0;
};

struct Decoding {
  Size size;
  Fit fit = Fit::kStretch;  // kContain adds black bars.
  double fps = 0;
  int first_frame = 0;
  bool wants_yuv = false;  // Most frames will not be needed as RGBA.
};

// Decodes a few frames ahead, on a thread of its own.
std::unique_ptr<FrameReader> ReadClip(const Clip& clip, const Decoding& decoding);

// Raw RGBA frames.
std::unique_ptr<FrameReader> ReadStandardInput(Size size);

}  // namespace softshade::video
